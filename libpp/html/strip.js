// The timeline: a bar for each slice. The range that is chosen here is what all the views show.

class Strip {
	/**
	 * @param {Slice[]} slices
	 * @param {(first: number, last: number) => void} onSelect
	 */
	constructor(slices, onSelect) {
		const rates = slices.map(({ from, until, self }) => {
			const samples = self.reduce((sum, number, i) => sum + (i % 2 ? number : 0), 0);
			return samples / Math.max(until - from, 1000);
		});
		const highest = Math.max(...rates);

		this.slices = slices;
		this.onSelect = onSelect;
		this.strip = byId("strip");
		this.anchor = this.cursor = 0;
		this.bars = rates.map((rate, i) => {
			const bar = element("div", i && slices[i].from - slices[i - 1].until > 500 ? "after-gap" : "");
			bar.style.setProperty("--height", `${Math.max((100 * rate) / highest, 3)}%`);
			bar.title = this.describe(i, i);
			return bar;
		});
		this.strip.append(...this.bars);
		this.strip.onpointerdown = (event) => {
			this.strip.setPointerCapture(event.pointerId);
			this.choose(this.barAt(event), this.barAt(event));
		};
		this.strip.onpointermove = (event) => {
			const bar = this.barAt(event);
			if (this.strip.hasPointerCapture(event.pointerId) && bar !== this.cursor) this.choose(this.anchor, bar);
		};
		this.strip.onkeydown = (event) => this.onKey(event);
		byId("all-time").onclick = () => this.choose(0, slices.length - 1);
		byId("timeline").hidden = false;
		this.mark(0, slices.length - 1);
	}

	/** @param {PointerEvent} event */
	barAt(event) {
		const after = this.bars.findIndex((bar) => bar.getBoundingClientRect().right > event.clientX);
		return after < 0 ? this.bars.length - 1 : after;
	}

	/** @param {KeyboardEvent} event */
	onKey(event) {
		const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
		const last = this.bars.length - 1;
		const isAll = Math.abs(this.cursor - this.anchor) === last;
		const next = Math.min(Math.max(this.cursor + (step ?? 0), 0), last);

		if (event.key === "Escape") this.choose(0, last);
		else if (!step) return;
		else if (event.shiftKey) this.choose(this.anchor, next);
		else if (isAll) this.choose(step > 0 ? 0 : last, step > 0 ? 0 : last);
		else this.choose(next, next);
		event.preventDefault();
	}

	/**
	 * @param {number} first
	 * @param {number} last
	 */
	describe(first, last) {
		/** @type {(ms: number) => string} */
		const text = (ms) => new Date(Math.round(ms / 1000) * 1000).toLocaleString("sv");
		const [from, until] = [text(this.slices[first].from), text(this.slices[last].until)];

		if (!this.slices[first].until) return `Samples without a time${last ? `, and to ${until}` : ""}`;
		return `${from} to ${until.slice(from.slice(0, 11) === until.slice(0, 11) ? 11 : 0)}`;
	}

	/**
	 * @param {number} anchor
	 * @param {number} cursor
	 */
	mark(anchor, cursor) {
		const [first, last] = [Math.min(anchor, cursor), Math.max(anchor, cursor)];

		this.anchor = anchor;
		this.cursor = cursor;
		this.bars.forEach((bar, i) => bar.classList.toggle("chosen", i >= first && i <= last));
		/** @type {HTMLButtonElement} */ (byId("all-time")).disabled = last - first === this.bars.length - 1;
		byId("range").textContent = this.describe(first, last);
	}

	/**
	 * @param {number} anchor
	 * @param {number} cursor
	 */
	choose(anchor, cursor) {
		this.mark(anchor, cursor);
		this.onSelect(Math.min(anchor, cursor), Math.max(anchor, cursor));
	}
}
