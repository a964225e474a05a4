// The flame graph: callers above their callees, drawn on a canvas as far as it can be seen.

const ROW = 18;
const MIN_BOX_WIDTH = 0.6;
const CHARACTER_WIDTH = 6.65;

/** @typedef {{box: Box, x: number, width: number}} Placed */

class Flame {
	/**
	 * @param {Profile} profile
	 * @param {(func: number) => void} onChoose
	 */
	constructor(profile, onChoose) {
		this.profile = profile;
		this.onChoose = onChoose;
		this.canvas = /** @type {HTMLCanvasElement} */ (byId("flame"));
		this.viewport = byId("viewport");
		this.root = this.zoomed = this.cursor = new Box(profile, null, -1, false);
		this.chosen = -1;
		this.matches = /** @type {boolean[] | null} */ (null);
		this.rows = /** @type {Placed[][]} */ ([]);

		new ResizeObserver(() => this.layOut()).observe(this.viewport);
		this.viewport.onscroll = this.canvas.onfocus = this.canvas.onblur = () => this.draw();
		this.canvas.onmousemove = (event) => this.describe(this.boxAt(event) ?? this.cursor);
		this.canvas.onmouseleave = () => this.describe(this.cursor);
		this.canvas.onclick = (event) => this.zoom(this.boxAt(event) ?? this.zoomed);
		this.canvas.onkeydown = (event) => this.onKey(event);
		this.describe(this.root);
	}

	/** @param {boolean} inverted */
	invert(inverted) {
		this.root = new Box(this.profile, null, -1, inverted);
		this.zoom(this.root);
	}

	/** @param {Box} box */
	zoom(box) {
		this.zoomed = box;
		/** @type {HTMLButtonElement} */ (byId("reset")).disabled = box === this.root;
		this.layOut();
		this.moveTo(box);
	}

	/** @param {Box} box */
	moveTo(box) {
		const { scrollTop, clientHeight } = this.viewport;
		const top = box.level * ROW;
		this.cursor = box;
		this.viewport.scrollTop = Math.min(Math.max(scrollTop, top + 4 * ROW - clientHeight), Math.max(top - ROW, 0));
		this.describe(box);
		if (box.func >= 0) this.onChoose(box.func);
		this.draw();
	}

	/** @param {KeyboardEvent} event */
	onKey(event) {
		const row = this.rows[this.cursor.level] ?? [];
		const at = row.findIndex((placed) => placed.box === this.cursor);
		/** @type {Record<string, () => Box | null | undefined>} */
		const moves = {
			ArrowUp: () => this.cursor.parent,
			ArrowDown: () => this.rows[this.cursor.level + 1]?.find(({ box }) => box.parent === this.cursor)?.box,
			ArrowLeft: () => row[at - 1]?.box,
			ArrowRight: () => row[at + 1]?.box,
		};
		if (event.key in moves) this.moveTo(moves[event.key]() ?? this.cursor);
		else if (event.key === "Enter") this.zoom(this.cursor);
		else return;
		event.preventDefault();
	}

	/** @param {MouseEvent} event */
	boxAt(event) {
		const row = this.rows[Math.floor((event.offsetY + this.viewport.scrollTop) / ROW)];
		return row?.find(({ x, width }) => event.offsetX >= x && event.offsetX < x + width)?.box;
	}

	/** @param {Box} box */
	nameOf(box) {
		return box.func < 0 ? "all" : this.profile.data.functions[box.func].name;
	}

	/** @param {Box} box */
	describe(box) {
		const samples = `${box.total.toLocaleString("en")} samples`;
		byId("status").textContent = `${this.profile.percent(box.total)}  ${samples}  ${this.nameOf(box)}`;
	}

	layOut() {
		const width = this.viewport.clientWidth;
		const scale = width / this.zoomed.total;
		this.rows = [];
		for (let box = /** @type {Box | null} */ (this.zoomed); box; box = box.parent) {
			this.rows[box.level] = [{ box, x: 0, width }];
		}
		for (let level = this.zoomed.level; this.rows[level].length; level++) {
			this.rows[level + 1] = [];
			for (let { box: parent, x } of this.rows[level]) {
				for (const box of parent.children()) {
					if (box.total * scale < MIN_BOX_WIDTH) break;
					this.rows[level + 1].push({ box, x, width: box.total * scale });
					x += box.total * scale;
				}
			}
		}
		byId("extent").style.height = `${this.rows.length * ROW}px`;
		this.draw();
	}

	/** @param {Box} box */
	colourOf(box) {
		const dark = document.documentElement.classList.contains("dark");
		const kind = box.func < 0 ? "application" : this.profile.data.functions[box.func].kind;
		const shade = (box.func * 37) % 28;
		if (this.matches?.[box.func]) return dark ? "#8b4fd0" : "#d3a6ff";
		if (this.matches || (kind !== "user" && kind !== "kernel")) return dark ? "#3b434e" : "#dfe2e5";
		if (kind === "kernel") return `hsl(${195 + shade} ${dark ? "45% 32%" : "70% 78%"})`;
		return `hsl(${14 + shade} ${dark ? "52% 32%" : "92% 74%"})`;
	}

	/**
	 * @param {CanvasRenderingContext2D} pen
	 * @param {Placed} placed
	 * @param {string} ink
	 */
	drawBox(pen, { box, x, width }, ink) {
		const y = box.level * ROW - this.viewport.scrollTop;
		const room = Math.floor((width - 7) / CHARACTER_WIDTH);
		const whole = this.nameOf(box);
		const name = (whole.length > room && this.profile.data.functions[box.func]?.brief) || whole;
		pen.globalAlpha = box.level < this.zoomed.level ? 0.55 : 1;
		pen.fillStyle = this.colourOf(box);
		pen.fillRect(x, y, Math.max(width - 1, MIN_BOX_WIDTH), ROW - 1);
		pen.fillStyle = pen.strokeStyle = ink;
		if (room >= 3) pen.fillText(name.length > room ? name.slice(0, room - 1) + "…" : name, x + 4, y + 12.5);
		const isCursor = box === this.cursor && document.activeElement === this.canvas;
		pen.lineWidth = isCursor ? 2.5 : 1;
		if (isCursor || (box.func >= 0 && box.func === this.chosen && width > 3)) {
			pen.strokeRect(x + 0.5, y + 0.5, width - 2, ROW - 2);
		}
	}

	draw() {
		const { clientWidth, clientHeight, scrollTop } = this.viewport;
		const style = getComputedStyle(document.body);
		const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
		const first = Math.floor(scrollTop / ROW);
		this.canvas.width = clientWidth * devicePixelRatio;
		this.canvas.height = clientHeight * devicePixelRatio;
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.font = `11px ${style.getPropertyValue("--mono")}`;
		const ink = style.color;
		for (const row of this.rows.slice(first, first + clientHeight / ROW + 2)) {
			for (const placed of row) this.drawBox(pen, placed, ink);
		}
	}
}
