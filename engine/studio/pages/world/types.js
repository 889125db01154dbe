// What the server sends the World page. docs/api.md describes it.

/**
 * @typedef {{first: number, lines: string[]}} Excerpt
 * @typedef {{message: string, file: string | null, line: number | null, source?: Excerpt | null}} Problem
 * @typedef {{exists: boolean | null, message: string, notes: Problem[]}} Diagnosis
 *
 * @typedef {object} Outline
 * @property {string} title
 * @property {string} rules
 * @property {string} seed
 * @property {string[]} endings
 * @property {string[]} things
 * @property {string[]} characters
 * @property {string | null} player
 *
 * @typedef {object} World
 * @property {string | null} name
 * @property {number} edition
 * @property {Problem[]} problems
 * @property {Outline | null} outline
 * @property {string[]} styles
 * @property {Array<{name: string, about: string}>} bundled
 *
 * @typedef {{action: string, args: string[], happens: boolean}} Step
 * @typedef {{text: string, paragraph: number, steps: number[]}} Sentence
 * @typedef {{text: string, ending?: string, steps: Step[], sentences?: Sentence[]}} Story
 *
 * @typedef {object} Row
 * @property {"start" | "step" | "goal" | "ending"} kind
 * @property {string} text
 * @property {number[]} lanes
 * @property {boolean} thwarted
 * @property {{file: string, line: number} | null} origin
 * @property {number} [step]
 * @property {number | null} [number]
 * @property {boolean} [happening]
 * @property {number[]} [members]
 *
 * @typedef {{kind: "cause" | "motive", from: number, to: number, facts: string[]}} Link
 * @typedef {{lanes: Array<{name: string, colour: string}>, rows: Row[], links: Link[]}} Chart
 * @typedef {{tag: string, attributes: Record<string, string>, children: Array<Drawing | string>}} Drawing
 *
 * @typedef {object} Told
 * @property {Story} story
 * @property {Chart} chart
 * @property {Array<{tells: number[], prepares: number[]}>} references
 * @property {Array<Excerpt | null>} sources
 * @property {Drawing} drawing
 * @property {Problem[] | null} unmotivated
 * @property {Diagnosis | null} diagnosis
 * @property {string[]} log
 *
 * @typedef {{story: null, diagnosis: Diagnosis | null, log: string[]}} Untold
 *
 * @typedef {object} View One of the page's tabs.
 * @property {HTMLElement} element
 * @property {(outline: Outline, isCurrent: () => boolean) => Promise<void>} refresh Fetches what the
 *   address asks for, and shows it if nothing newer has been asked for meanwhile.
 */

export {};
