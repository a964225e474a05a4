// Links the views: choosing a function, or searching, in one shows in all.

/**
 * A regular expression if it is one that matches something; else plain text, as C++ names need.
 * @param {Func[]} functions
 * @param {string} text
 */
function findMatches(functions, text) {
	const plain = functions.map(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
	try {
		const pattern = new RegExp(text, "i");
		return plain.includes(true) ? plain : functions.map(({ name }) => pattern.test(name));
	} catch {
		return plain;
	}
}

function main() {
	const profile = new Profile(JSON.parse(byId("data").textContent ?? ""));
	const search = /** @type {HTMLInputElement} */ (byId("search"));
	const theme = document.documentElement.classList;
	const flame = new Flame(profile, choose);
	const table = new FunctionTable(profile, choose);

	/** @param {number} func */
	function choose(func) {
		const hadFocus = byId("detail").contains(document.activeElement);
		flame.chosen = func;
		flame.draw();
		table.mark(func);
		showDetail(profile, func, choose);
		if (hadFocus) byId("detail").querySelector("button")?.focus();
	}

	/**
	 * @param {number} first
	 * @param {number} last
	 */
	function selectTime(first, last) {
		profile.select(first, last);
		showFacts(profile);
		showTrust(profile);
		table.refresh();
		flame.invert(flame.root.inverted);
		applySearch();
		choose(profile.funcTotal[flame.chosen] ? flame.chosen : table.order[0]);
	}

	function applySearch() {
		const matches = search.value ? findMatches(profile.data.functions, search.value) : null;
		flame.matches = table.matches = matches;
		byId("matches").textContent = matches && `in ${profile.percent(profile.samplesThrough(matches))} of the samples`;
		flame.draw();
		table.show(PAGE_ROWS);
	}

	search.oninput = applySearch;
	byId("reset").onclick = () => flame.zoom(flame.root);
	byId("invert").onclick = () => {
		flame.invert(!flame.root.inverted);
		byId("invert").setAttribute("aria-pressed", `${flame.root.inverted}`);
	};
	byId("theme").onclick = () => {
		theme.toggle("dark");
		flame.draw();
	};
	document.onkeydown = (event) => {
		if (event.key === "Escape" && event.target !== search) flame.zoom(flame.root);
		if (event.key !== "/" || event.target === search) return;
		event.preventDefault();
		search.focus();
	};

	theme.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
	if (profile.data.slices.length) new Strip(profile.data.slices, selectTime);
	showFacts(profile);
	showTrust(profile);
	flame.layOut();
	choose(table.order[0]);
}

main();
