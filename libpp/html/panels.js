// The heading, the table of functions and the panel about one of them. Names go in as text only.

const PAGE_ROWS = 200;
const LONG_NAME = 60;

/** @param {string} id */
function byId(id) {
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
	const made = document.createElement(tag);
	made.className = className;
	made.append(...children);
	return made;
}

/**
 * @param {Profile} profile
 * @param {number} samples
 * @param {number} whole what a full bar stands for
 */
function shareCell(profile, samples, whole) {
	const cell = element("td", "share", samples ? profile.percent(samples) : "");
	cell.style.setProperty("--share", `${(100 * samples) / whole}%`);
	cell.title = `${samples} samples`;
	return cell;
}

/**
 * @param {Profile} profile
 * @param {number} func
 * @param {(func: number) => void} onChoose
 */
function nameCell(profile, func, onChoose) {
	const { name, brief } = profile.data.functions[func];
	const button = element("button", "", (name.length > LONG_NAME && brief) || name);
	button.title = name;
	button.onclick = () => onChoose(func);
	return element("td", "", button);
}

/** @param {Profile} profile */
function showFacts(profile) {
	const run = profile.data.run;
	const rate = run.isClock && run.count ? `at ${Math.round(1e9 / run.count)} Hz` : `every ${run.count}`;
	const facts = [
		["Samples", profile.samples.toLocaleString("en")],
		["Event", `${run.event} ${rate}${run.replaces ? `, in place of ${run.replaces}` : ""}`],
		["Duration", run.seconds && `${run.seconds.toFixed(2)} s`],
		["Recorded", run.start && new Date(run.start).toISOString().slice(0, 16).replace("T", " ") + " UTC"],
		["Machine", [run.host, run.cpu, run.kernel && `Linux ${run.kernel}`].filter(Boolean).join(", ")],
	];
	document.title = byId("title").textContent = byId("title").title = run.command ?? "Profile";
	byId("facts").replaceChildren();
	for (const [label, value] of facts) {
		if (value) byId("facts").append(element("div", "", element("dt", "", `${label}`), element("dd", "", `${value}`)));
	}
}

/** @param {Profile} profile */
function showTrust(profile) {
	const { run, functions, warnings } = profile.data;
	const unnamed = functions.reduce((sum, { kind }, func) => sum + (kind === "unnamed" ? profile.funcSelf[func] : 0), 0);
	const error = 100 / Math.sqrt(profile.samples);
	/** @type {(text: string, isFine: boolean) => void} */
	const add = (text, isFine) => byId("trust").append(element("li", isFine ? "" : "warning", text));

	byId("trust").replaceChildren();
	add(`Sampling error is within ±${error.toFixed(1)} points`, error < 5);
	add(run.lost ? `${run.lost} samples were lost` : "No sample was lost", !run.lost);
	add(run.stacks ? `${run.completePercent}% of the stacks are complete` : "No stacks were recorded", run.completePercent >= 95);
	add(`${profile.percent(unnamed)} of the samples have no name`, unnamed < profile.samples / 20);
	if (run.only) add(`Only ${run.only} mode was sampled`, false);
	for (const warning of warnings) add(warning, false);
}

class FunctionTable {
	/**
	 * @param {Profile} profile
	 * @param {(func: number) => void} onChoose
	 */
	constructor(profile, onChoose) {
		this.profile = profile;
		this.onChoose = onChoose;
		this.order = /** @type {number[]} */ ([]);
		this.sorting = { by: "self", rising: false };
		this.matches = /** @type {boolean[] | null} */ (null);
		this.limit = PAGE_ROWS;
		this.chosen = -1;
		this.headings = [...byId("functions").querySelectorAll("th")];
		for (const heading of this.headings) heading.onclick = () => this.sortBy(heading);
		byId("more").onclick = () => this.show(this.limit * 4);
		this.sortBy(this.headings[0]);
	}

	/** @param {HTMLElement} heading */
	sortBy(heading) {
		const by = heading.dataset.key ?? "self";
		const before = heading.getAttribute("aria-sort");

		this.sorting = { by, rising: before ? before === "descending" : by === "name" || by === "image" };
		for (const other of this.headings) other.removeAttribute("aria-sort");
		heading.setAttribute("aria-sort", this.sorting.rising ? "ascending" : "descending");
		this.refresh();
	}

	refresh() {
		const { funcSelf, funcTotal, data } = this.profile;
		/** @type {Record<string, (func: number) => number | string>} */
		const keys = {
			self: (func) => funcSelf[func],
			total: (func) => funcTotal[func],
			name: (func) => data.functions[func].name,
			image: (func) => data.functions[func].image ?? "",
		};
		const key = keys[this.sorting.by];
		const { rising } = this.sorting;

		this.order = [...data.functions.keys()].filter((func) => funcTotal[func] && data.functions[func].kind !== "application");
		this.order.sort((a, b) => (key(a) === key(b) ? funcTotal[b] - funcTotal[a] : key(a) < key(b) === rising ? -1 : 1));
		this.show(PAGE_ROWS);
	}

	/** @param {number} func */
	rowOf(func) {
		const profile = this.profile;
		const row = element(
			"tr",
			"",
			shareCell(profile, profile.funcSelf[func], profile.samples),
			shareCell(profile, profile.funcTotal[func], profile.samples),
			nameCell(profile, func, this.onChoose),
			element("td", "image", profile.data.functions[func].image ?? ""),
		);
		row.dataset.func = `${func}`;
		return row;
	}

	/** @param {number} limit */
	show(limit) {
		const listed = this.order.filter((func) => this.matches?.[func] ?? true);
		this.limit = limit;
		byId("rows").replaceChildren(...listed.slice(0, limit).map((func) => this.rowOf(func)));
		byId("more").hidden = listed.length <= limit;
		this.mark(this.chosen);
	}

	/** @param {number} func */
	mark(func) {
		this.chosen = func;
		byId("rows").querySelector("[aria-current]")?.removeAttribute("aria-current");
		byId("rows").querySelector(`[data-func="${func}"]`)?.setAttribute("aria-current", "true");
	}
}

/**
 * @param {Profile} profile
 * @param {number} func
 */
function showSource(profile, func) {
	const { file } = profile.data.functions[func];
	const source = profile.data.sources.find((candidate) => candidate.file === file);
	/** @type {Map<number, number[]>} */
	const costs = new Map();
	for (const [owner, line, self, total, slice] of profile.data.lines) {
		const [oldSelf, oldTotal] = costs.get(line) ?? [0, 0];
		const isShown = owner === func && slice >= profile.first && slice <= profile.last;
		if (isShown) costs.set(line, [oldSelf + self, oldTotal + total]);
	}
	const around = [...costs.keys()].flatMap((line) => [-3, -2, -1, 0, 1, 2].map((step) => line + step));
	const shown = [...new Set(around)].filter((line) => costs.has(line) || source?.text[line] !== undefined);
	const rows = shown.sort((a, b) => a - b).flatMap((line, i) => {
		const cells = (costs.get(line) ?? [0, 0]).map((samples) => shareCell(profile, samples, profile.funcTotal[func]));
		const row = element("tr", "", ...cells, element("td", "number", `${line}`), element("td", "", source?.text[line] ?? ""));
		const gap = element("tr", "", ...["", "", "⋮"].map((text) => element("td", "number", text)));
		return i && shown[i - 1] !== line - 1 ? [gap, row] : [row];
	});

	let note = "";
	if (!source || !rows.length) note = "There is no line information for this function.";
	else if (!Object.keys(source.text).length) note = "The source file could not be read.";
	else if (source.isNewer) note = "The source is newer than the binary, so lines may have moved.";
	byId("source-note").textContent = note;
	byId("source").hidden = !rows.length;
	byId("lines").replaceChildren(...rows);
}

/**
 * @param {Profile} profile
 * @param {number} func
 * @param {(func: number) => void} onChoose
 */
function showDetail(profile, func, onChoose) {
	const { name, image, file, line } = profile.data.functions[func];
	const shares = `${profile.percent(profile.funcSelf[func])} self, ${profile.percent(profile.funcTotal[func])} total`;
	/** @type {(id: string, sums: Float64Array) => void} */
	const list = (id, sums) => {
		const others = [...sums.keys()].filter((other) => sums[other]).sort((a, b) => sums[b] - sums[a]);
		const rows = others.slice(0, PAGE_ROWS).map((other) =>
			element("tr", "", shareCell(profile, sums[other], profile.funcTotal[func]), nameCell(profile, other, onChoose)),
		);
		byId(id).replaceChildren(...(rows.length ? rows : [element("tr", "", element("td", "image", "None"))]));
	};
	byId("name").textContent = name;
	byId("where").textContent = [shares, image, file && `${file}:${line}`].filter(Boolean).join(" · ");
	list("callers", profile.callers(func));
	list("callees", profile.callees(func));
	showSource(profile, func);
}
