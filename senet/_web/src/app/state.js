// The types at the centre of the application: its one state, what is drawn from it, and what a host supplies.

/**
 * @typedef {import("../engine/session.js").Session} Session
 * @typedef {import("../engine/rules.js").Rules} Rules
 * @typedef {import("../engine/position.js").Position} Position
 * @typedef {import("../engine/position.js").Ply} Ply
 * @typedef {import("../engine/analysis.js").Analyst} Analyst
 * @typedef {import("../board/board.js").Place} Place
 * @typedef {import("../board/dom.js").Action} Action
 * @typedef {[string, Action]} Button its words, and what it does
 * @typedef {"play" | "review" | "analysis" | "puzzles" | "learn"} Tab
 */

/**
 * Only the Shell changes it, and draw.js draws it.
 * @typedef {object} State
 * @property {import("./play.js").Play} play the game in progress, which waits while another mode is on show
 * @property {Mode} mode the one on show
 * @property {Notice | null} news what the coach says in place of the mode's own notice
 * @property {string | null} panel the name of the one that is open over the board
 */

/**
 * One use of the board: a game, its review, the analysis board, the position editor, or an exercise.
 * @typedef {object} Mode
 * @property {() => View} view
 * @property {import("../board/stepper.js").Stepper} [stepper] takes the keys, and stops when the mode is left
 * @property {() => unknown} [judgeAfresh] forgets what the judge has said, now that it knows better
 */

/**
 * All that a mode shows and offers at one moment.
 * @typedef {object} View
 * @property {Tab} tab
 * @property {"throw" | "move" | "wait" | "stuck" | "over" | "review" | "edit"} phase
 * @property {import("../board/scene.js").Scene} scene
 * @property {number} rollInHand the roll that is yet to be played in the scene's position, or 0
 * @property {string} status
 * @property {Notice} notice
 * @property {string[]} [log]
 * @property {string} [primary] the words on the main button
 * @property {Record<string, Action | false | undefined>} [actions] by button; one with no action is greyed out
 * @property {(ply: Ply) => unknown} [play] makes one of the scene's moves
 * @property {{click: (place: Place) => void, drop: (from: Place, to: Place) => void}} [edit] frees every piece
 * @property {Action} [next] what happens by itself, after the pace
 * @property {import("./move_list.js").Listing} [list]
 * @property {HTMLElement[]} [extras] what to show beside the board
 */

/**
 * @typedef {object} Notice
 * @property {string} [kind] which gives its colour
 * @property {string} [title]
 * @property {string} words
 * @property {Button[]} [buttons]
 *
 * What goes with a mode when it is shown. The news stays unless it is given.
 * @typedef {{happening?: import("../board/board.js").Happening, news?: Notice | null}} Change
 */

/**
 * What differs between the page, a saved review and the notebook.
 * @typedef {object} Backend
 * @property {Settings} settings
 * @property {(changes: Partial<Settings>) => void} set
 * @property {import("../engine/coach.js").Judge} judge
 * @property {Analyst["reasons"]} reasons
 * @property {Analyst["playOut"]} playOut
 * @property {(rules: Rules) => string} caveat why the judge may mislead under these rules, or nothing
 * @property {(session: Session) => Promise<number | null>} choose the source of the bot's move; null if it is too late
 * @property {(session: Session) => void} keep is told of every change to the game
 * @property {() => string[][]} opponents the value and the label of each on offer
 * @property {(opponent: string, rules: Rules) => boolean} canSeat
 * @property {string[]} mistakes the person's, for puzzles
 * @property {(session: Session, position: Position, roll: number) => Promise<string[][]>} [links] the label and the
 *   address of each way to share
 * @property {PastGames} [pastGames]
 * @property {Learner} [learner]
 *
 * How the page's expert knows some rules: by a network that the page carries, by one that it has learned, or by the
 * generalist. Endless rules have the generalist too, and are not worth learning.
 * @typedef {"carried" | "learned" | "rough" | "endless"} Knowledge
 *
 * @typedef {object} Learner
 * @property {(rules: Rules) => Knowledge | undefined} knowledgeOf undefined until that has been found out
 * @property {(rules: Rules) => string} againstPython whether the expert now makes Python's moves, and if not, why
 * @property {(rules: Rules) => string} describe what the expert plays with, and `againstPython`
 * @property {(rules: Rules) => Promise<"stopped" | "learned" | "remembered">} learn
 * @property {{rules: string, done: number} | null} run the one under way; `done` is from 0 to 1
 * @property {() => void} stop
 * @property {() => void} onChange is called when any of the above changes
 *
 * @typedef {object} PastGames
 * @property {() => PastGame[]} list the latest first
 * @property {(session: Session, rating: string) => void} rate
 * @property {(game: PastGame) => void} forget
 *
 * @typedef {object} PastGame
 * @property {string} key
 * @property {number} time of its last change, in milliseconds since 1970
 * @property {string} text the saved game
 * @property {string} players
 * @property {string} rules
 * @property {number} plies
 * @property {string} result empty while it is unfinished
 * @property {string} rating empty unless it was reviewed as it stands
 *
 * @typedef {typeof USUAL_SETTINGS} Settings
 */

/** What a person may switch, by the names of the widget's attributes, with the page's defaults. */
export const USUAL_SETTINGS = {
  play_forced: true,
  auto_throw: false,
  show_threats: false,
  warn_blunders: false,
  sound: false,
  theme: "auto",
  pace: 0.7,
};
