// The shapes of what the extension's parts exchange with each other and with the daemon. Types only.

/**
 * @typedef {"danmaku" | "comment" | "live"} Kind
 * @typedef {{id: string, name: string}} Named
 * @typedef {Record<string, number>} Levels By category.
 * @typedef {{scope: "uploader" | "series", levels: Levels} & Named} Override
 *
 * @typedef {object} Settings
 * @property {boolean} enabled
 * @property {Levels} levels
 * @property {Partial<Record<Kind, Levels>>} [surfaces]
 * @property {"fold" | "remove"} [comments]
 * @property {number} [min_author_level] Comments of accounts below it are hidden, as a `rule`.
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
 * @property {{name?: string, level?: number}} [author]
 * @property {string} [parent] The text of the comment that this one answers.
 * @property {boolean} [pinned]
 * @property {string[]} [links] The URLs of a comment's links, which the site draws as titles.
 *
 * @typedef {object} Verdict
 * @property {string} text
 * @property {boolean} hide As the daemon saw it then. policy.js says how it stands now.
 * @property {Finding[]} findings
 * @property {string} [id]
 * @property {number} [time]
 * @property {string} [sender]
 * @property {number} [severity]
 * @property {boolean} [own] The viewer sent it.
 * @property {boolean} [truncated] It is longer than the site allows, and its end was not judged.
 * @property {number} [allowed_by] The id of the allow rule that keeps it visible.
 * @property {number} [count] How many lines it stands for, itself included.
 * @property {string | null} [merged_into] The id of the line that stands for this copy.
 * @property {number} [merged_count] That line's count.
 */

/**
 * Between the scripts of page/, and from them to the content scripts.
 *
 * @typedef {[start: number, end: number]} ByteRange
 * @typedef {[start: number, end: number, base64?: string]} ByteEdit Cuts a range, or replaces it.
 * @typedef {(content: ArrayBuffer | Blob | string) => Promise<ArrayBuffer | null>} ReplyFilter
 *   Gives null when the reply is to stay as it is.
 * @typedef {{method: string, url: string, filter?: ReplyFilter}} FilterQuery
 *
 * @typedef {object} DanmakuRequest
 * @property {string} stream The video part's id, which the site calls `oid` or `cid`.
 * @property {string} part Tells the replies of one stream apart.
 * @property {number} start Where in the video the reply begins, in seconds.
 *
 * @typedef {object} VideoState
 * @property {string[]} streams Those of its parts.
 * @property {unknown} title
 * @property {{id: unknown, name: unknown}} uploader
 * @property {{id: unknown, name: unknown}} [collection]
 * @property {unknown} danmakuCount
 *
 * @typedef {object} PageState
 * @property {unknown} stream
 * @property {unknown} time
 * @property {unknown} duration
 * @property {boolean} isHooked
 * @property {boolean} canReload
 * @property {VideoState} [video]
 * @property {{streamer: unknown, viewer: unknown}} [room]
 */

/**
 * From a tab to the service worker. New settings come back on each frame's port.
 *
 * @typedef {object} Context
 * @property {string} [stream]
 * @property {string} [uploader]
 * @property {string} [series]
 * @property {string} [title]
 * @property {string} [viewer]
 * @property {boolean} [merge] Asks for `repeat` and `density`.
 *
 * @typedef {object} ReplyRequest
 * @property {Context} context
 * @property {boolean} hurry
 * @property {boolean} edits The reply will be cut, so the counts have to be written into it.
 * @property {Blob | string} [body]
 * @property {string} [handle]
 *
 * @typedef {object} Correction
 * @property {"allow-line" | "block-line" | "block-sender"} action
 * @property {Item} line
 * @property {Context} context Its stream is where to look for the sender of a danmaku.
 * @property {boolean} [fix] Also removes what keeps the rule from hiding the line.
 *
 * @typedef {object} RuleChange What a correction did to the rules.
 * @property {number} added
 * @property {object[]} replaced
 *
 * @typedef {{type: "content:hello"}
 *   | {type: "content:probe", blob: Blob}
 *   | {type: "content:judge-reply"} & ReplyRequest
 *   | {type: "content:judge-lines", context: Context, items: Item[], hurry: boolean}
 *   | {type: "content:count", count: number, merged: number}
 *   | {type: "content:correct", correction: Correction}
 *   | {type: "content:undo", change: RuleChange}} ContentMessage
 *
 * @typedef {object} Judgement
 * @property {Verdict[]} verdicts
 * @property {string[]} pending Texts whose verdicts are provisional.
 * @property {number} revision That of the verdicts. The settings may be newer.
 * @property {Settings} settings
 *
 * @typedef {object} ReplyDetails
 * @property {ByteRange[]} remove One for each verdict that hides, in their order.
 * @property {ByteEdit[]} [edits] They write the counts into the texts.
 * @property {string[]} ids Of every line. Only those with findings have verdicts.
 * @property {string[]} clean The texts without findings.
 * @property {number} total
 * @property {string} handle Has the daemon judge the same bytes again.
 * @property {Context} context
 *
 * @typedef {Judgement & ReplyDetails} ReplyJudgement
 * @typedef {{isForgotten: true, settings: Settings}} ForgottenHandle The bytes have to be sent again.
 *
 * @typedef {object} Outcome
 * @property {"done" | "known" | "refused" | "no-sender"} result
 * @property {RuleChange} [change]
 * @property {import("./obstacles.js").Effect} [effect] Whether a blocking rule hides its line.
 * @property {Settings} settings
 */

/**
 * From an extension page to a tab. A frame with nothing to tell does not answer.
 *
 * @typedef {{type: "popup:frames"}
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
 * @property {number} count Hidden lines, with the restorable and without the merged.
 * @property {number} merged Copies that another line stands for. No other count has them.
 * @property {Record<string, number>} hidden By category.
 * @property {Partial<Record<Kind, number>>} hiddenOn By surface, with the restorable.
 * @property {number} restorable Cut from replies, though the settings now allow them.
 * @property {number} removable To be hidden, but only a freshly cut reply can leave them out.
 * @property {boolean} late
 * @property {boolean} failed
 * @property {string} title
 * @property {Kind[]} surfaces Those that this frame has.
 * @property {Kind[]} unseen Those that the page plainly has, but where no line was seen.
 * @property {Named | null} uploader
 * @property {Named | null} series
 * @property {string | null} [viewer] The uid of who is logged in.
 * @property {string[]} streams Those of its videos, for `GET /v1/lines`.
 * @property {number | null} duration Of the video, in seconds.
 *
 * @typedef {object} HiddenDetails
 * @property {string} [name] The sender's.
 * @property {Finding[]} findings Those that hide it, the surest first.
 * @property {Finding | null} reason The first of them. Null if a reload would bring it back.
 * @property {number} [severity]
 * @property {boolean} [truncated]
 * @property {boolean} cut Left out of a reply, so that only a reload can show it.
 * @property {boolean} merged Nothing hides it but that another line stands for it.
 *
 * @typedef {Item & HiddenDetails} HiddenLine
 *
 * @typedef {object} HiddenList Answers `popup:hidden`. Of a live room it has the latest, newest first.
 * @property {HiddenLine[]} lines
 * @property {number} omitted
 * @property {HiddenLine[]} [merged] Apart, so that they push no hidden line off the list.
 * @property {number} [mergedOmitted]
 *
 * @typedef {object} LineList Answers `popup:lines`.
 * @property {(Item & {name?: string, hidden?: boolean})[]} items Comments, and live lines, newest first.
 * @property {string[]} [hiddenIds] Of all hidden or merged danmaku among the lines of the `streams`.
 * @property {string[]} [hiddenTexts] Of the hidden danmaku that came in no reply, and so have no id.
 *
 * @typedef {{content: string | null}} PlayerList Answers `popup:player-list`.
 * @typedef {Record<string, unknown>} Diagnostics Answers `popup:diagnostics`.
 */

export {};
