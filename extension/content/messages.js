// The shapes of what a tab exchanges with the service worker and the extension's pages. Types only.
"use strict";

/**
 * @typedef {"danmaku" | "comment" | "live"} Kind
 * @typedef {{id: string, name: string}} Named
 * @typedef {{scope: "uploader" | "series", levels: Record<string, number>} & Named} Override
 *
 * @typedef {object} Settings
 * @property {boolean} enabled
 * @property {Record<string, number>} levels
 * @property {"fold" | "remove"} [comments]
 * @property {Override[]} [overrides]
 * @property {number} [name_count] The protected names themselves never come to a tab.
 * @property {number} revision
 *
 * @typedef {[start: number, end: number]} Span In code points.
 * @typedef {{holder: Span | null, target: Span | null, expression: Span, polarity: string}} Opinion
 *
 * @typedef {object} Finding
 * @property {string} category
 * @property {number} level The lowest level at which it applies.
 * @property {string} source
 * @property {Span[]} spans
 * @property {number | string} [rule]
 * @property {string} [rule_type]
 * @property {string} [message] The hidden words of an acrostic.
 * @property {Opinion} [opinion] What was said against a protected name.
 *
 * @typedef {object} Item
 * @property {string} text
 * @property {Kind} kind
 * @property {string} [id]
 * @property {number} [time] Seconds: into the video for a danmaku, since 1970 for a live line.
 * @property {string} [sender] The site's hash for a danmaku, otherwise the uid.
 *
 * @typedef {object} Verdict
 * @property {string} text
 * @property {boolean} hide
 * @property {Finding[]} findings
 * @property {string} [id]
 * @property {number} [time]
 * @property {string} [sender]
 * @property {number} [severity]
 * @property {"own" | "allowed"} [spared] Never hidden, whatever was found.
 * @property {boolean} [sole] Only blocked senders wrote this text in its stream.
 */

/**
 * From a tab to the service worker.
 *
 * @typedef {{stream?: string, uploader?: string, series?: string, viewer?: string}} Context
 *
 * @typedef {object} Correction
 * @property {"allow-line" | "block-line" | "block-sender"} action
 * @property {Item & {name?: string}} line
 * @property {string} [stream] Where to look for the sender of a danmaku.
 *
 * @typedef {{added: number | string, replaced: object[]}} RuleChange What a correction did to the rules.
 *
 * @typedef {{type: "content:hello"}
 *   | {type: "content:probe", blob: Blob}
 *   | {type: "content:judge-reply", context: Context, body: Blob | string, again: boolean, ticket: string}
 *   | {type: "content:judge-lines", context: Context, items: Item[]}
 *   | {type: "content:count", count: number}
 *   | {type: "content:correct", correction: Correction}
 *   | {type: "content:undo", change: RuleChange}} ContentMessage
 *
 * @typedef {object} Judgement
 * @property {ByteRange[]} remove
 * @property {Verdict[]} verdicts
 * @property {string[]} pending Texts whose verdicts are provisional.
 * @property {number} total
 * @property {number} revision That of the verdicts. The settings may be newer.
 * @property {Settings} settings
 *
 * @typedef {object} Outcome
 * @property {"done" | "known" | "refused" | "no-sender"} result
 * @property {RuleChange} [change]
 * @property {Settings} settings
 */

/**
 * From the service worker or an extension page to a tab. A frame with nothing to tell does not answer.
 *
 * @typedef {{type: "worker:settings", settings: Settings}
 *   | {type: "worker:ranges", ticket: string, remove: ByteRange[]}
 *   | {type: "popup:frames"}
 *   | {type: "popup:report"}
 *   | {type: "popup:reload-player"}
 *   | {type: "popup:hidden"}
 *   | {type: "popup:lines"}
 *   | {type: "popup:player-list"}
 *   | {type: "popup:diagnostics"}
 *   | {type: "popup:seek", time: number}} TabMessage
 *
 * @typedef {object} PageReport Answers `popup:report`, `popup:reload-player` and `popup:seek`.
 * @property {number} total Lines that were judged: the danmaku of replies, comments and chat rows.
 * @property {Record<string, number>} hidden By category.
 * @property {Partial<Record<Kind, number>>} hiddenOn By surface, with the restorable.
 * @property {number} restorable Cut from replies, though the settings now allow them.
 * @property {number} removable To be hidden, but only a freshly filtered reply can leave them out.
 * @property {boolean} late
 * @property {boolean} failed
 * @property {string} title
 * @property {Kind[]} surfaces Those that this frame has.
 * @property {Kind[]} unseen Those that the page plainly has, but where no line was seen.
 * @property {Named | null} uploader
 * @property {Named | null} series
 * @property {string[]} streams For `GET /v1/lines`.
 * @property {number | null} duration Of the video, in seconds.
 *
 * @typedef {object} HiddenDetails
 * @property {string} [name] The sender's.
 * @property {Finding[]} findings
 * @property {Finding | null} reason The finding that hides it. Null if a reload would bring it back.
 * @property {number} [severity]
 * @property {boolean} cut Left out of a reply, so that only a reload can show it.
 *
 * @typedef {Item & HiddenDetails} HiddenLine
 * @typedef {{lines: HiddenLine[], omitted: number}} HiddenList Answers `popup:hidden`.
 * @typedef {{items: (Item & {name?: string})[]}} LineList Answers `popup:lines`.
 * @typedef {{content: string | null}} PlayerList Answers `popup:player-list`.
 * @typedef {Record<string, unknown>} Diagnostics Answers `popup:diagnostics`.
 */
