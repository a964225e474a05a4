// The page's data, and what is worked out from it. Nothing here touches the page.
"use strict";

/**
 * @typedef {{name: string, brief?: string, image?: string, file?: string, line: number, kind: string}} Func
 * @typedef {{command?: string, host?: string, kernel?: string, cpu?: string, source?: string,
 *   event: string, replaces?: string, only?: string, count: number, isClock: number, start: number,
 *   seconds: number, lost: number, stacks: number, completePercent: number}} Run
 * @typedef {{file: string, isNewer: number, text: Record<number, string>}} Source
 * @typedef {{from: number, until: number, self: number[]}} Slice
 * @typedef {{run: Run, functions: Func[], nodes: number[], slices: Slice[], lines: number[][], sources: Source[],
 *   warnings: string[]}} Data
 */

/** The call tree, with each node before its children, so that a subtree is a range of nodes. */
class Profile {
	/** @param {Data} data */
	constructor(data) {
		const count = data.nodes.length / 3;
		this.data = data;
		this.func = new Int32Array(count);
		this.parent = new Int32Array(count);
		this.end = new Int32Array(count);
		this.self = new Float64Array(count);
		this.total = new Float64Array(count);
		this.samples = 0;

		const path = [];
		for (let node = 0; node < count; node++) {
			const level = data.nodes[3 * node];
			path[level] = node;
			this.parent[node] = level ? path[level - 1] : -1;
			this.func[node] = data.nodes[3 * node + 1];
			this.end[node] = node + 1;
		}
		for (let node = count - 1; node >= 0; node--) {
			const parent = this.parent[node];
			if (parent >= 0) this.end[parent] = Math.max(this.end[parent], this.end[node]);
		}
		this.funcTotal = this.funcSelf = new Float64Array(0);
		this.first = this.last = 0;
		this.select(0, Math.max(data.slices.length - 1, 0));
	}

	/**
	 * Counts only these slices from now on.
	 * @param {number} first
	 * @param {number} last
	 */
	select(first, last) {
		const { nodes, slices, functions } = this.data;

		this.first = first;
		this.last = last;
		this.self.forEach((_, node) => (this.self[node] = slices.length ? 0 : nodes[3 * node + 2]));
		for (const { self } of slices.slice(first, last + 1)) {
			for (let i = 0; i < self.length; i += 2) this.self[self[i]] += self[i + 1];
		}
		this.total.set(this.self);
		for (let node = this.total.length - 1; node >= 0; node--) {
			if (this.parent[node] >= 0) this.total[this.parent[node]] += this.total[node];
		}
		this.samples = this.self.reduce((sum, samples) => sum + samples, 0);
		this.funcTotal = this.sumBy((node) => this.func[node]);
		this.funcSelf = new Float64Array(functions.length);
		this.func.forEach((func, node) => (this.funcSelf[func] += this.self[node]));
	}

	/**
	 * Adds up nodes' totals by key. A node within another of its key is recursion, and is skipped.
	 * @param {(node: number) => number} keyOf a function's number, or -1 to leave the node out
	 */
	sumBy(keyOf) {
		const sums = new Float64Array(this.data.functions.length);
		const coveredUntil = new Int32Array(sums.length);
		for (let node = 0; node < this.func.length; node++) {
			const key = keyOf(node);
			if (key < 0 || node < coveredUntil[key]) continue;
			coveredUntil[key] = this.end[node];
			sums[key] += this.total[node];
		}
		return sums;
	}

	/** @param {number} node */
	callerOf(node) {
		return this.parent[node] < 0 ? -1 : this.func[this.parent[node]];
	}

	/** @param {number} func */
	callers(func) {
		return this.sumBy((node) => (this.func[node] === func ? this.callerOf(node) : -1));
	}

	/** @param {number} func */
	callees(func) {
		return this.sumBy((node) => (this.callerOf(node) === func ? this.func[node] : -1));
	}

	/** @param {boolean[]} matches by function */
	samplesThrough(matches) {
		return this.sumBy((node) => (matches[this.func[node]] ? 0 : -1))[0];
	}

	/** @param {number} samples */
	percent(samples) {
		const share = (100 * samples) / this.samples;
		return share.toFixed(share < 9.995 ? 2 : 1) + "%";
	}
}

/** A box of the flame graph. Its children are made when first drawn, so a big tree costs little. */
class Box {
	/**
	 * @param {Profile} profile
	 * @param {Box | null} parent
	 * @param {number} func -1 for the root
	 * @param {boolean} inverted
	 */
	constructor(profile, parent, func, inverted) {
		this.profile = profile;
		this.parent = parent;
		this.func = func;
		this.inverted = inverted;
		/** @type {number} */
		this.level = parent ? parent.level + 1 : 0;
		this.total = parent ? 0 : profile.samples;
		/** The tree's nodes that it stands for, and the samples of each. */
		this.nodes = /** @type {number[]} */ ([]);
		this.weights = /** @type {number[]} */ ([]);
		this.made = /** @type {Box[] | null} */ (null);
	}

	/** @param {(node: number, weight: number) => void} add */
	eachBelow(add) {
		const { parent, end, self, total } = this.profile;
		if (!this.inverted) {
			const stop = this.parent ? end[this.nodes[0]] : end.length;
			for (let node = this.parent ? this.nodes[0] + 1 : 0; node < stop; node = end[node]) {
				add(node, total[node]);
			}
		} else if (this.parent) {
			this.nodes.forEach((node, i) => parent[node] >= 0 && add(parent[node], this.weights[i]));
		} else {
			self.forEach((samples, node) => samples && add(node, samples));
		}
	}

	/** @returns {Box[]} widest first */
	children() {
		if (this.made) return this.made;
		/** @type {Map<number, Box>} */
		const boxes = new Map();
		this.eachBelow((node, weight) => {
			const func = this.profile.func[node];
			const box = boxes.get(func) ?? new Box(this.profile, this, func, this.inverted);
			boxes.set(func, box);
			box.nodes.push(node);
			box.weights.push(weight);
			box.total += weight;
		});
		return (this.made = [...boxes.values()].sort((a, b) => b.total - a.total));
	}
}
