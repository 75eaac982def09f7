// @ts-check
// The parts of a state that the table draws. A field that has its default value is not sent.

/** @import * as client from "../../client.js" */

/**
 * @typedef {{x: number, y: number}} Pos
 *
 * @typedef {object} Figure What a piece and a marker have in common.
 * @property {string} id
 * @property {string} glyph
 * @property {number} [seat]
 * @property {string} [color]
 * @property {string} [label]
 * @property {string} [shape]
 * @property {boolean} [faded]
 * @property {number} [count]
 * @property {string} [picture]
 *
 * @typedef {Figure & {pos: Pos, span?: Pos[]}} Piece
 * @typedef {Figure & {at: string}} Marker
 *
 * @typedef {object} Board
 * @property {number} cols
 * @property {number} rows
 * @property {string} [style]
 * @property {string[]} [terrain]
 * @property {number} [firstNumber]
 * @property {string[]} colNames
 * @property {string[]} rowNames
 * @property {number[]} [farSeats]
 * @property {boolean} [intersections]
 * @property {Pos[]} [stars]
 *
 * @typedef {{pos: Pos, kind?: string, color?: string, label?: string}} Mark
 *
 * @typedef {{kind: "grid", name: string, board: Board, pieces: Piece[]}} Grid
 *
 * @typedef {object} Place
 * @property {string} id
 * @property {number} x
 * @property {number} y
 * @property {string} [label]
 * @property {string} [color]
 * @property {string} [shape]
 * @property {string} [badge]
 * @property {string} [picture]
 *
 * @typedef {object} Link
 * @property {string} a
 * @property {string} b
 * @property {string} [id]
 * @property {number} [seat]
 * @property {string} [color]
 * @property {string} [label]
 *
 * @typedef {object} PlaceMap
 * @property {"map"} kind
 * @property {string} name
 * @property {Place[]} places
 * @property {Link[]} links
 * @property {Marker[]} markers
 * @property {string} [color]
 * @property {string} [picture]
 * @property {boolean} [replacesBoard]
 * @property {number[]} [size]
 *
 * @typedef {object} Card
 * @property {string} [label]
 * @property {string} [color]
 * @property {string} [id]
 * @property {string} [text]
 * @property {string} [fill]
 * @property {boolean} [faded]
 * @property {number} [seat]
 * @property {string} [picture]
 * @property {string} [face]
 * @property {number} [count]
 *
 * @typedef {{name: string, cards?: Card[], seat?: number, layout?: string, cols?: number}} Zone
 *
 * @typedef {{label?: string, on?: string, cases?: Record<string, Blank>}} AnyBlank
 * @typedef {AnyBlank & {kind: "text", words?: number, longest?: number}} TextBlank
 * @typedef {AnyBlank & {kind: "number", low: number, high: number}} NumberBlank
 * @typedef {AnyBlank & {
 *   kind: "pick", choices: string[], count?: number, most?: number, board?: string,
 *   names?: Record<string, string>, limits?: Record<string, number>,
 * }} PickBlank
 * @typedef {TextBlank | NumberBlank | PickBlank} Blank
 *
 * @typedef {Omit<client.Action, "blanks"> & {blanks?: Record<string, Blank>}} Action
 *
 * @typedef {{label: string, value: number | string, seat?: number, color?: string}} Score
 * @typedef {{name: string, columns: string[], rows: (number | string)[][]}} SmallTable
 *
 * @typedef {object} Drawn The parts of a state that client.js describes only loosely.
 * @property {Board | null} board
 * @property {Record<string, Piece>} currentBoard
 * @property {Zone[]} zones
 * @property {Action[]} actions
 * @property {(Grid | PlaceMap)[]} [boards]
 * @property {Mark[]} [marks]
 *
 * @typedef {Omit<client.State, keyof Drawn> & Drawn} State
 *
 * @typedef {{picked: boolean, toggle: () => void}} Choice A thing on the table that fills a blank.
 * @typedef {Map<string, Choice>} Choices Choices by their spots, which scene.js defines.
 * @typedef {(actions: Action[]) => unknown} Choose Takes the legal moves that a click may mean.
 * @typedef {(action: Action, cell: string) => void} Propose Asks the player to confirm a move.
 */

export {};
