openapi: 3.1.0
info:
  title: LocalGuard
  version: "1"
  description: |
    The daemon's routes. [api.md](api.md) says who may call them, and how to read a verdict.

    Past any of these limits a request gets status 413, and changes nothing:

    | Limit | On |
    | --- | --- |
    | 32 MB | a body |
    | 100,000 | the items or records of a request |
    | 1,500,000 | the values in a JSON body, of which 1,000 in one object |
    | 20,000, of which 2,000 regexes | the rules, saved or in one request |
    | 10,000 | the uploaders and series with levels of their own |
    | 200 | the protected names, each with 20 aliases of 50 characters |
servers:
  - url: http://127.0.0.1:17450
security:
  - token: []

paths:
  /v1/health:
    get:
      summary: Whether LocalGuard answers here
      security: []
      responses:
        "200":
          description: It does.
          content:
            application/json:
              schema:
                type: object
                required: [name, version, ready, api]
                additionalProperties: false
                properties:
                  name: { const: localguard }
                  version: { type: string }
                  ready: { type: boolean }
                  api:
                    description: The range of extension protocols that it serves.
                    type: object
                    required: [oldest, newest]
                    properties:
                      oldest: { type: integer }
                      newest: { type: integer }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/status:
    get:
      summary: What runs where, and what is amiss
      responses:
        "200":
          description: The state now.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Status" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/check:
    post:
      summary: Judge lines
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [items]
              properties:
                items: { $ref: "#/components/schemas/Items" }
                context: { $ref: "#/components/schemas/Context" }
            example:
              items:
                - text: 前面的是不是脑残
                  id: "7"
                  kind: live
                  time: 1.5
                  mode: 1
                  pool: 0
                  sender: "42"
                  count: 1
                  protect: [云岚]
              context: { stream: room-1, uploader: "2", series: "3", viewer: "4" }
      responses:
        "200":
          description: One verdict an item, in order.
          content:
            application/json:
              schema:
                type: object
                required: [verdicts, revision]
                additionalProperties: false
                properties:
                  verdicts: { type: array, items: { $ref: "#/components/schemas/Verdict" } }
                  pending: { $ref: "#/components/schemas/Pending" }
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/segment:
    post:
      summary: Judge one of the site's danmaku replies
      description: The query holds the fields of a `Context`.
      parameters:
        - { name: stream, in: query, schema: { type: string, maxLength: 200 }, example: video-1 }
        - { name: uploader, in: query, schema: { type: string, maxLength: 200 }, example: "2" }
        - { name: series, in: query, schema: { type: string, maxLength: 200 }, example: "3" }
        - { name: viewer, in: query, schema: { type: string, maxLength: 200 }, example: "4" }
        - name: hurry
          in: query
          description: Answers sooner, and may leave more texts `pending`.
          schema: { type: boolean, default: false }
          example: false
        - { name: title, in: query, schema: { type: string, maxLength: 1000 }, example: 第一集 }
        - { name: merge, in: query, schema: { type: boolean, default: false }, example: false }
        - name: edits
          in: query
          description: With `merge`, false leaves out `edits`, which saves time.
          schema: { type: boolean, default: true }
          example: true
        - name: keep
          in: query
          description: Keeps the reply in memory, and also answers `handle`, `ids` and `clean`.
          schema: { type: boolean, default: false }
          example: true
        - name: handle
          in: query
          description: Judges a kept reply again, and needs no body. 404 `unknown_handle` once it is forgotten.
          schema: { type: string }
          example: ""
      requestBody:
        description: The reply's bytes, protobuf or XML, under any content type.
        content:
          application/octet-stream:
            schema: { type: string, format: binary }
            example: <i><d p="1.5,1,25,16777215,1700000000,0,83dcefb7,7">nmsl</d></i>
      responses:
        "200":
          description: What to cut out, and why.
          content:
            application/json:
              schema:
                type: object
                required: [remove, total, verdicts, revision]
                additionalProperties: false
                properties:
                  remove:
                    description: Sorted byte ranges.
                    type: array
                    items: { $ref: "#/components/schemas/Span" }
                  edits:
                    description: >-
                      With `merge`: `[start, end, base64]`, sorted and apart from `remove`. Each replaces a range
                      of the reply's bytes, so that a line shows its count.
                    type: array
                    items:
                      type: array
                      items: { type: [integer, string] }
                      minItems: 3
                      maxItems: 3
                  verdicts:
                    description: Those that have findings or a `count`.
                    type: array
                    items: { $ref: "#/components/schemas/Verdict" }
                  total: { type: integer, description: The number of records. }
                  handle: { type: string }
                  ids: { type: array, items: { type: string }, description: Of all records. }
                  clean: { type: array, items: { type: string }, description: The texts of records without findings. }
                  pending: { $ref: "#/components/schemas/Pending" }
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/revision:
    get:
      summary: Wait for a change
      description: Answers when the revision differs from `after`, after 20 s, or when eight newer polls wait.
      parameters:
        - { name: after, in: query, schema: { type: integer }, example: -1 }
      responses:
        "200":
          description: The current revision.
          content:
            application/json:
              schema:
                type: object
                required: [revision]
                additionalProperties: false
                properties:
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/opinions:
    post:
      summary: Who thinks what of whom
      description: The only route that a damaged model refuses, with `model_unavailable`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: { type: string }
            example: { text: A太难看了，还是B好 }
      responses:
        "200":
          description: The text's opinions.
          content:
            application/json:
              schema:
                type: object
                required: [text, opinions]
                additionalProperties: false
                properties:
                  text: { type: string }
                  opinions: { type: array, items: { $ref: "#/components/schemas/Opinion" } }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/lines:
    get:
      summary: A stream's recent danmaku and live lines
      parameters:
        - { name: stream, in: query, required: true, schema: { type: string, minLength: 1 }, example: room-1 }
      responses:
        "200":
          description: The lines, cut to 200 characters.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                additionalProperties: false
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Item" } }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/settings:
    get:
      summary: The settings
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/CurrentSettings" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }
    patch:
      summary: Change any part of the settings
      description: >
        Each entry of `overrides` replaces that of its scope and id. Empty `levels` removes it.
        In `surfaces`, null removes one level, or all of a surface's.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Settings" }
            example:
              enabled: true
              levels: { spoiler: 2 }
              surfaces: { comment: { abuse: 3 }, live: { junk: null } }
              min_author_level: 2
              comments: fold
              overrides: [{ scope: uploader, id: "2", name: 云岚, levels: { junk: 0 } }]
      responses:
        "200":
          description: All of them, after the change.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/CurrentSettings" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/names:
    get:
      summary: The protected names
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Names" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }
    post:
      summary: Protect a name
      description: |
        Spellings are trimmed, and compared after normalisation. Blank and repeated aliases are dropped. A name
        that is already there gains the aliases.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NameDraft" }
            example: { name: 星野遥, aliases: [星野, 小星] }
      responses:
        "200":
          description: The entry, and all the names.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/SavedName" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/names/{name_id}:
    parameters:
      - { name: name_id, in: path, required: true, schema: { type: integer, minimum: 0 }, example: 1 }
    patch:
      summary: Rename an entry, or change its aliases
      description: Renamed to another entry's name, it takes that one in.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: { type: string, maxLength: 50 }
                add_aliases: { $ref: "#/components/schemas/Aliases" }
                remove_aliases: { $ref: "#/components/schemas/Aliases" }
            example: { name: 星野遥, add_aliases: [阿遥], remove_aliases: [小星] }
      responses:
        "200":
          description: The entry, and all the names.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/SavedName" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }
    delete:
      summary: Stop protecting a name
      responses:
        "200":
          description: The entry, and the names that are left.
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/Names" }]
                required: [removed]
                properties:
                  removed: { $ref: "#/components/schemas/Name" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/rules:
    get:
      summary: The rules
      responses:
        "200":
          description: All of them, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [rules, revision]
                additionalProperties: false
                properties:
                  rules: { type: array, items: { $ref: "#/components/schemas/Rule" } }
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }
    post:
      summary: Add rules
      description: Unless imported, a draft of a rule that is off switches it on, and counts as added.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules]
              properties:
                rules: { $ref: "#/components/schemas/Drafts" }
                changes:
                  description: Changes to saved rules, made in the same transaction. Unknown ids are ignored.
                  type: array
                  items:
                    type: object
                    required: [id]
                    additionalProperties: false
                    properties:
                      id: { type: integer }
                      enabled: { type: boolean }
                      surfaces: { $ref: "#/components/schemas/Surfaces" }
                      action: { enum: [block, allow] }
                item:
                  $ref: "#/components/schemas/Item"
                  description: The line that the first draft is made for. The answer then has `effect`.
                context: { $ref: "#/components/schemas/Context" }
            example:
              item: { text: 不要剧透 }
              context: { uploader: "7", series: "8", viewer: "9" }
              changes: [{ id: 1, enabled: true, surfaces: [danmaku], action: block }]
              rules:
                - type: word
                  pattern: 剧透
                  action: block
                  surfaces: [danmaku]
                  enabled: true
                  origin: typed
                  note: 追番
                  problem: null
                  created: 1798236998.3
                - { type: regex, pattern: ^前方高能 }
                - { type: sender, pattern: 83dcefb7 }
                - { type: user, pattern: "42", person: 某人, line: 凶手是管家 }
                - { type: name, pattern: 代练 }
                - { type: like, pattern: 有人在看吗, action: allow }
      responses:
        "200":
          description: What became of the drafts.
          content:
            application/json:
              schema:
                type: object
                required: [added, skipped, replaced, revision]
                additionalProperties: false
                properties:
                  added: { type: array, items: { $ref: "#/components/schemas/Rule" } }
                  skipped: { type: array, items: { $ref: "#/components/schemas/Skipped" } }
                  replaced:
                    description: Corrections that said the opposite of the same line, and are removed.
                    type: array
                    items: { $ref: "#/components/schemas/Rule" }
                  previous:
                    description: |
                      The saved rules that a draft switched on or that `changes` changed, as they were before.
                      Absent if there are none.
                    type: array
                    items: { $ref: "#/components/schemas/Rule" }
                  effect:
                    description: |
                      With `item`, and a draft that is valid, if only as a duplicate: whether rules now hide that
                      line or, for an allow rule, spare it. Other categories are not asked.
                    type: object
                    required: [applies, obstacles]
                    additionalProperties: false
                    properties:
                      applies: { type: boolean }
                      obstacles: { type: array, items: { $ref: "#/components/schemas/Obstacle" } }
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/rules/{rule_id}:
    parameters:
      - { name: rule_id, in: path, required: true, schema: { type: integer, minimum: 0 }, example: 1 }
    patch:
      summary: Change a rule
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                enabled: { type: boolean }
                surfaces: { $ref: "#/components/schemas/Surfaces" }
                action: { enum: [block, allow] }
            example: { enabled: true, surfaces: [live], action: block }
      responses:
        "200":
          description: The rule as it is now.
          content:
            application/json:
              schema:
                type: object
                required: [rule, revision]
                additionalProperties: false
                properties:
                  rule: { $ref: "#/components/schemas/Rule" }
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/rules/remove:
    post:
      summary: Remove rules
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ids]
              properties:
                ids: { type: array, items: { type: integer }, description: Unknown ones are ignored. }
            example: { ids: [1] }
      responses:
        "200":
          description: The removed rules, which can be sent back as drafts.
          content:
            application/json:
              schema:
                type: object
                required: [removed, revision]
                additionalProperties: false
                properties:
                  removed: { type: array, items: { $ref: "#/components/schemas/Rule" } }
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/rules/read:
    post:
      summary: Read a blocklist, and save nothing
      parameters:
        - name: flash
          in: query
          description: Reads its words as regexes, as lists for the Flash player need.
          schema: { type: boolean, default: false }
          example: false
      requestBody:
        required: true
        description: |
          The file's bytes, under any content type: the player's JSON or XML, or text with one word or `/regex/` a
          line, in UTF-8, UTF-16 or GBK.
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                properties:
                  type: { enum: [0, 1, 2], description: "A word, a regex or a sender." }
                  filter: { type: string }
                  opened: { type: boolean }
                  uid: { type: string, description: Makes a `user` rule of a sender whose hash is this uid's. }
            example: [{ type: 0, filter: 剧透, opened: true }]
          application/octet-stream:
            schema: { type: string, format: binary }
      responses:
        "200":
          description: Its drafts.
          content:
            application/json:
              schema:
                type: object
                required: [rules, skipped, regex_like_words]
                additionalProperties: false
                properties:
                  rules: { $ref: "#/components/schemas/Drafts" }
                  skipped: { type: array, items: { $ref: "#/components/schemas/Skipped" } }
                  regex_like_words: { type: integer, description: How many words suggest a Flash-era list. }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/rules/review:
    post:
      summary: Say what adding drafts would do, and save nothing
      description: Each draft is in exactly one of the three lists.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules]
              properties:
                rules: { $ref: "#/components/schemas/Drafts" }
            example: { rules: [{ type: word, pattern: 剧透, origin: imported }] }
      responses:
        "200":
          description: The drafts, sorted out.
          content:
            application/json:
              schema:
                type: object
                required: [new, saved, skipped, revision]
                additionalProperties: false
                properties:
                  new: { $ref: "#/components/schemas/Drafts", description: Those that would be added. }
                  saved:
                    description: For each draft that is a rule already, that rule as it is now.
                    type: array
                    items: { $ref: "#/components/schemas/Rule" }
                  skipped:
                    description: Drafts that are invalid, or a `duplicate` of another draft.
                    type: array
                    items: { $ref: "#/components/schemas/Skipped" }
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/rules/suggestions:
    post:
      summary: Offer word rules for the phrases that several examples share, and save nothing
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                items: { $ref: "#/components/schemas/Items" }
                context: { $ref: "#/components/schemas/Context" }
            example: { items: [{ text: 不要剧透 }], context: { uploader: "7" } }
      responses:
        "200":
          description: The most widely shared phrase first.
          content:
            application/json:
              schema:
                type: object
                required: [suggestions, preview]
                additionalProperties: false
                properties:
                  suggestions:
                    type: array
                    maxItems: 5
                    items:
                      type: object
                      required: [rule, examples]
                      additionalProperties: false
                      properties:
                        rule: { $ref: "#/components/schemas/Draft" }
                        examples: { type: array, items: { $ref: "#/components/schemas/Rule" } }
                  preview:
                    $ref: "#/components/schemas/Preview"
                    description: Of the suggested rules, in their order, on `items`.
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/rules/export:
    get:
      summary: The rules as a blocklist for the player
      parameters:
        - { name: format, in: query, schema: { enum: [json, xml], default: json }, example: xml }
      responses:
        "200":
          description: The file's text, and the rules that it cannot hold.
          content:
            application/json:
              schema:
                type: object
                required: [content, skipped]
                additionalProperties: false
                properties:
                  content: { type: string }
                  skipped: { type: array, items: { $ref: "#/components/schemas/Skipped" } }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/rules/preview:
    post:
      summary: Try drafts on lines, and save nothing
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules, items]
              properties:
                rules: { $ref: "#/components/schemas/Drafts" }
                items: { $ref: "#/components/schemas/Items" }
                context: { $ref: "#/components/schemas/Context" }
            example:
              context: { uploader: "7", series: "8", viewer: "9" }
              rules:
                - { type: word, pattern: 剧透 }
                - { type: regex, pattern: 剧.$ }
                - { type: user, pattern: "42" }
                - { type: like, pattern: 不要剧透 }
              items: [{ text: 不要剧透, sender: "42" }]
      responses:
        "200":
          description: How far each draft reaches.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Preview" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/backup:
    get:
      summary: All settings, names, rules and corrections
      responses:
        "200":
          description: The backup. It holds no tokens.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Backup" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/restore:
    post:
      summary: Replace all settings, names, rules and corrections, or nothing
      requestBody:
        required: true
        description: A backup's bytes, under any content type.
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Backup" }
            example:
              localguard_backup: 3
              settings:
                levels: { junk: 1 }
                overrides: [{ scope: series, id: "3", name: 星野, levels: { spoiler: 3 } }]
              names: [{ name: 星野遥, aliases: [小星] }]
              rules: [{ type: word, pattern: 剧透, note: 追番, created: 1798236998.3 }]
          application/octet-stream:
            schema: { type: string, format: binary }
      responses:
        "200":
          description: It is restored.
          content:
            application/json:
              schema:
                type: object
                required: [rules, previous, revision]
                additionalProperties: false
                properties:
                  rules: { type: integer, description: Their number. }
                  previous:
                    description: The path of a backup of what was replaced. Null if nothing changed.
                    type: [string, "null"]
                  revision: { $ref: "#/components/schemas/Revision" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/pair:
    post:
      summary: Give an extension its token
      description: >
        Only for a request with an extension's `Origin`. Send `profile`, then the `request` of a 202.
        A token that was given to the daemon's own user works for no other user.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                request: { type: [string, "null"] }
                profile:
                  description: A random id that the browser profile keeps. Its earlier token is replaced.
                  type: [string, "null"]
                  pattern: "^[A-Za-z0-9-]{1,64}$"
            example: { request: null, profile: 3f2b8c1e }
      responses:
        "200":
          description: The extension is pinned and runs as the daemon's own user, or the viewer allowed it.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Token" }
        "202":
          description: It waits for the viewer, for up to five minutes.
          content:
            application/json:
              schema:
                type: object
                required: [request, code]
                additionalProperties: false
                properties:
                  request: { type: string }
                  code: { type: string, description: The status page shows the same. }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/clients:
    get:
      summary: Who has a token, and who waits for one
      responses:
        "200":
          description: Both lists.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Clients" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/clients/{client}:
    delete:
      summary: Revoke a client, with its links, its status pages and the clients allowed through it
      parameters:
        - { name: client, in: path, required: true, schema: { type: integer, minimum: 0 }, example: 1 }
      responses:
        "200":
          description: Both lists, without that client.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Clients" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/waiting/{code}:
    post:
      summary: Allow or deny a waiting extension
      parameters:
        - { name: code, in: path, required: true, schema: { type: string, pattern: "^[0-9]{4}$" }, example: "0427" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [allow]
              properties:
                allow: { type: boolean }
            example: { allow: true }
      responses:
        "200":
          description: Both lists. The extension becomes a client when it asks again.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Clients" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/page-link:
    post:
      summary: A link to the full status page
      responses:
        "200":
          description: It works once, within ten minutes. If it cannot be saved, it is the page's plain address.
          content:
            application/json:
              schema:
                type: object
                required: [url]
                additionalProperties: false
                properties:
                  url: { type: string }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/visit:
    post:
      summary: Spend a link on the status page's token
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [link]
              properties:
                link: { type: string, description: "What follows `#link=`." }
            example: { link: 5c1e }
      responses:
        "200":
          description: Good for 12 hours.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Token" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/autostart:
    get:
      summary: Whether LocalGuard starts at login
      responses:
        "200":
          description: What the system's login items say.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Autostart" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }
    patch:
      summary: Switch the start at login on or off
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Autostart" }
            example: { enabled: true }
      responses:
        "200":
          description: What the system's login items say now.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Autostart" }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/quit:
    post:
      summary: Stop the daemon
      responses:
        "200":
          description: It stops once this answer is sent.
          content:
            application/json:
              schema:
                type: object
                required: [quitting]
                properties:
                  quitting: { const: true }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /:
    get:
      summary: The status page
      security: []
      responses:
        "200":
          description: In Chinese or English, by `Accept-Language`.
          content: { text/html: {} }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /static/{filename}:
    get:
      summary: The status page's scripts, style and icon
      security: []
      parameters:
        - { name: filename, in: path, required: true, schema: { type: string }, example: status.css }
      responses:
        "200":
          description: The file.
          content: { "*/*": {} }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /localguard-firefox.zip:
    get:
      summary: The extension, with Firefox's manifest
      security: []
      responses:
        "200":
          description: The archive.
          content: { application/zip: {} }
        4XX: { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: "`localguard token` prints one."

  responses:
    Refused:
      description: |
        | Status | `error` | Cause |
        | --- | --- | --- |
        | 400 | `bad_input`, `bad_request` | a wrong body, field or query; not HTTP |
        | 400 | `blank_name` | nothing is left of the name after normalisation |
        | 400 | `not_utf8`, `bad_json`, `bad_xml`, `not_a_blocklist`, `is_a_backup` | an unusable blocklist |
        | 400 | `not_a_backup`, `newer_backup`, `damaged_backup`, `not_utf8`, `bad_json` | an unusable backup |
        | 401 | `bad_token` | no valid token |
        | 403 | `bad_host`, `web_page` | a foreign `Host`, or a request from a web page |
        | 403 | `not_an_extension`, `pairing_denied`, `link_spent`, `other_user` | no token is given out |
        | 404 | `no_such_rule`, `no_such_name`, `no_such_client`, `pairing_expired`, `unknown_handle` | it is gone, or never was |
        | 404, 405 | `not_found`, `method_not_allowed` | no such route |
        | 413 | `too_large`, `too_many_names`, `too_many_aliases`, `name_too_long` | past a limit |
        | 415 | `not_json` | the content type is not `application/json` |
        | 429 | `too_many_requests` | eight extensions are waiting already |
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    Unavailable:
      description: |
        | `error` | Cause |
        | --- | --- |
        | `store_unavailable` | the disk is full, or the database is locked, unreadable or from a newer version; or, for a backup, it was lost to damage |
        | `model_unavailable` | the opinion model is missing or damaged |
        | `autostart_unavailable` | the system's login items cannot be read or written |
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }

  schemas:
    Error:
      type: object
      required: [error, message]
      additionalProperties: false
      properties:
        error: { type: string, description: A stable code. }
        message: { type: string, minLength: 1, description: "What to do, in English." }

    Revision:
      description: Changes with the settings, the names, the rules, the version and the models.
      type: integer

    Label:
      type: [string, integer, "null"]
      maxLength: 200

    Span:
      description: "`[start, end)`. In a text, it counts code points."
      type: array
      items: { type: integer, minimum: 0 }
      minItems: 2
      maxItems: 2

    Kind:
      enum: [danmaku, comment, live]

    Category:
      enum: [abuse, quarrel, lewd, ad, junk, spoiler, acrostic, negativity, flood, cover, rule, repeat, density]

    Item:
      description: A null field counts as absent.
      type: object
      required: [text]
      properties:
        text: { type: string, description: "Judged on its first 10,000 characters." }
        id: { $ref: "#/components/schemas/Label" }
        kind: { $ref: "#/components/schemas/Kind", default: danmaku }
        time: { type: [number, "null"], description: Seconds. Without it a danmaku is never a flood. }
        mode: { type: integer, default: 1, description: As on the site. }
        pool: { type: integer, default: 0, description: As on the site. }
        sender:
          $ref: "#/components/schemas/Label"
          description: The site's hash for a danmaku, otherwise the uid.
        likes: { type: integer, minimum: 0, default: 0, description: "`density` keeps liked lines." }
        high_liked: { type: boolean, default: false, description: The site marks it as highly liked. }
        count:
          description: The people that a merged line stands for. pakku's marks in the text are read too.
          type: integer
          minimum: 1
          default: 1
        protect:
          description: Names that `negativity` protects in this item, besides the viewer's.
          type: array
          maxItems: 200
          items: { type: string, maxLength: 200 }
        title: { type: string, description: "The video's, post's or room's. By default the context's." }
        parent: { type: string, description: The text of the comment that this one answers. }
        author:
          description: A string is the name.
          type: [object, string]
          properties:
            name: { type: string }
            level: { type: [integer, "null"], minimum: 0, maximum: 6 }
        pinned: { type: boolean, default: false, description: It is a pinned comment. }
        links: { type: array, maxItems: 100, items: { type: string }, description: The URLs of its links. }

    Items:
      description: A bad item never fails its batch.
      type: array
      maxItems: 100000
      items: { $ref: "#/components/schemas/Item" }

    Context:
      type: object
      properties:
        stream: { $ref: "#/components/schemas/Label", description: Names one video or room. }
        uploader: { $ref: "#/components/schemas/Label", description: Picks that uploader's levels. }
        series: { $ref: "#/components/schemas/Label", description: Picks that series' levels. }
        viewer: { $ref: "#/components/schemas/Label", description: A uid whose lines are never hidden. }
        title: { type: [string, "null"], maxLength: 1000, description: For items that have none. }
        merge: { type: boolean, default: false, description: Asks for `repeat` and `density`. }
        hurry: { type: boolean, default: false, description: "Answers sooner, and may leave texts `pending`." }

    Verdict:
      type: object
      required: [id, text, hide, findings, scores]
      additionalProperties: false
      properties:
        id: { type: [string, integer, "null"] }
        text: { type: string }
        hide: { type: boolean, description: Follows the settings. }
        findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
        scores:
          description: Calibrated probabilities.
          type: object
          propertyNames: { $ref: "#/components/schemas/Category" }
          additionalProperties: { type: number, minimum: 0, maximum: 1 }
        severity:
          description: From supportive to most offensive, if mBERT judged the line.
          type: number
          minimum: -1
          maximum: 1
        time: { type: number, description: The item's. }
        sender: { type: [string, integer], description: The item's. }
        allowed_by: { type: integer, description: The allow rule that saved a line with findings. }
        count: { type: integer, minimum: 2, description: How many lines this one stands for. }
        merged_into:
          description: The id of the line that stands for this copy. Null if that line has none.
          type: [string, integer, "null"]
        merged_count: { type: integer, minimum: 2, description: "That line's `count`, with this request's copies." }
        truncated: { const: true, description: "Only the first 10,000 characters were judged." }
        own: { const: true, description: It is the viewer's line. }
        error: { type: string, description: What is wrong with a bad item. It is not hidden. }

    Finding:
      type: object
      required: [category, level, source, spans]
      additionalProperties: false
      properties:
        category: { $ref: "#/components/schemas/Category" }
        level: { type: integer, minimum: 1, maximum: 3, description: The lowest that hides it. }
        source:
          description: What found it. More may be added.
          type: string
          examples:
            [spam, offense, acrostic, opinion, lexicon, bot, bot_account, link, author_level, flood, cover, rule, repeat, density]
        spans: { type: array, items: { $ref: "#/components/schemas/Span" } }
        rule: { type: integer, description: The id of the rule that matched the line or its hidden message. }
        rule_type: { $ref: "#/components/schemas/RuleType" }
        message: { type: string, description: "An acrostic's, with one span for each of its characters." }
        opinion:
          $ref: "#/components/schemas/Opinion"
          description: The negative one whose target is a protected name.

    Opinion:
      description: "`holder` (who thinks so) and `target` (of what) are null where the text does not say."
      type: object
      required: [holder, target, expression, polarity]
      additionalProperties: false
      properties:
        holder: { oneOf: [{ $ref: "#/components/schemas/Span" }, { type: "null" }] }
        target: { oneOf: [{ $ref: "#/components/schemas/Span" }, { type: "null" }] }
        expression: { $ref: "#/components/schemas/Span" }
        polarity: { enum: [positive, negative, neutral] }

    Pending:
      description: Texts whose verdicts are provisional. Ask again through `/v1/check`.
      type: array
      items: { type: string }

    Levels:
      description: 0 is off, 1 gentle, 2 balanced and 3 strict.
      type: object
      propertyNames: { $ref: "#/components/schemas/Category" }
      additionalProperties: { type: integer, minimum: 0, maximum: 3 }

    Overrides:
      description: An uploader's levels go on top of the general ones, and a series' on top of those.
      type: array
      maxItems: 10000
      items:
        type: object
        required: [scope, id, levels]
        additionalProperties: false
        properties:
          scope: { enum: [uploader, series] }
          id: { type: [string, integer], minLength: 1, maxLength: 200 }
          name: { type: string, maxLength: 200 }
          levels: { $ref: "#/components/schemas/Levels" }

    SurfaceLevels:
      description: >
        A surface's levels go on top of the general ones, and under an uploader's.
        A category whose general level is 0 ignores them.
      type: object
      propertyNames: { $ref: "#/components/schemas/Kind" }
      additionalProperties:
        type: [object, "null"]
        propertyNames: { $ref: "#/components/schemas/Category" }
        additionalProperties: { type: [integer, "null"], minimum: 0, maximum: 3 }

    MinAuthorLevel:
      description: Comments of accounts below this level are hidden. 0 is off.
      type: integer
      minimum: 0
      maximum: 6

    Settings:
      type: object
      additionalProperties: false
      properties:
        enabled: { type: boolean, description: The master switch. }
        levels: { $ref: "#/components/schemas/Levels" }
        surfaces: { $ref: "#/components/schemas/SurfaceLevels" }
        min_author_level: { $ref: "#/components/schemas/MinAuthorLevel" }
        comments: { enum: [fold, remove], description: What the extension does with a hidden comment. }
        overrides: { $ref: "#/components/schemas/Overrides" }

    CurrentSettings:
      type: object
      required: [enabled, levels, surfaces, min_author_level, comments, overrides, name_count, stopped_rules, revision]
      additionalProperties: false
      properties:
        enabled: { type: boolean }
        levels: { $ref: "#/components/schemas/Levels" }
        surfaces: { $ref: "#/components/schemas/SurfaceLevels" }
        min_author_level: { $ref: "#/components/schemas/MinAuthorLevel" }
        comments: { enum: [fold, remove] }
        overrides: { $ref: "#/components/schemas/Overrides" }
        name_count: { type: integer, description: How many names are protected. }
        stopped_rules: { type: integer, description: "Always 0: a slow regex skips the line, and stays on." }
        revision: { $ref: "#/components/schemas/Revision" }

    Aliases:
      type: array
      maxItems: 20
      items: { type: string, maxLength: 50 }

    NameDraft:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: { type: string, maxLength: 50 }
        aliases: { $ref: "#/components/schemas/Aliases" }

    Name:
      type: object
      required: [id, name, aliases]
      additionalProperties: false
      properties:
        id: { type: integer }
        name: { type: string, minLength: 1, maxLength: 50 }
        aliases: { $ref: "#/components/schemas/Aliases" }

    Names:
      type: object
      required: [names, revision]
      properties:
        names: { type: array, items: { $ref: "#/components/schemas/Name" } }
        revision: { $ref: "#/components/schemas/Revision" }

    SavedName:
      allOf: [{ $ref: "#/components/schemas/Names" }]
      required: [saved, previous]
      properties:
        saved: { $ref: "#/components/schemas/Name" }
        previous:
          description: The entries that it replaced, as they were.
          type: array
          items: { $ref: "#/components/schemas/Name" }

    RuleType:
      description: using.md says how each matches.
      enum: [word, regex, sender, user, like, name]

    Surfaces:
      type: array
      minItems: 1
      items: { $ref: "#/components/schemas/Kind" }

    Draft:
      type: object
      required: [type, pattern]
      additionalProperties: false
      properties:
        id: { type: integer, description: Ignored in a draft. }
        type: { $ref: "#/components/schemas/RuleType" }
        pattern: { type: string, maxLength: 10000 }
        action: { enum: [block, allow], default: block }
        surfaces:
          $ref: "#/components/schemas/Surfaces"
          description: By default all three, or only `danmaku` for an imported word or regex.
        enabled: { type: boolean, default: true }
        origin: { enum: [typed, imported, correction], default: typed }
        note: { type: string, maxLength: 200, default: "" }
        person: { type: string, description: The name of the person whom it is about. Cut to 200 characters. }
        line: { type: string, description: The line that led to it. Cut to 200 characters. }
        problem:
          description: Null in every answer. A draft with `too_slow`, from a backup of version 2, is switched on.
          enum: [too_slow, null]
          default: null
        created:
          description: Unix time; by default now. With it, a regex or an example is taken as saved, and not rewritten.
          type: number

    Drafts:
      type: array
      maxItems: 20000
      items: { $ref: "#/components/schemas/Draft" }

    Rule:
      allOf: [{ $ref: "#/components/schemas/Draft" }]
      required: [id, action, surfaces, enabled, origin, note, problem, created]

    Preview:
      description: What drafts would do under the present settings, beside the saved allow rules.
      type: object
      required: [total, matched, untried, rules, obstacles]
      additionalProperties: false
      properties:
        total: { type: integer, description: The items that were tried. }
        matched: { type: integer, description: Those in the `count` of any draft that is on. }
        untried: { type: integer, description: Those left out after 8 seconds. }
        rules:
          type: array
          items:
            type: object
            required: [count, examples, problem, spared, inactive]
            additionalProperties: false
            properties:
              count: { type: integer, description: "The lines that it would hide or, if it allows, matches." }
              examples: { type: array, maxItems: 5, items: { type: string } }
              problem:
                description: A code of `Skipped`; or `too_slow` if a regex skipped some lines, and counted the rest.
                type: [string, "null"]
              spared: { type: integer, description: Lines that it matches but that are allowed or the viewer's. }
              inactive: { type: integer, description: Lines that it would hide but for `obstacles`. }
        obstacles: { type: array, items: { $ref: "#/components/schemas/Obstacle" } }

    Obstacle:
      description: One reason why a block rule does not hide a line.
      type: object
      required: [reason]
      additionalProperties: false
      properties:
        reason:
          description: |
            `paused`: filtering is off. `rules_off`: the category `rule` is off in `scope`. `allowed`: `rule` allows
            the line. `own`: the viewer sent it. `no_match`: no rule that is on matches it, as when it has no sender.
          enum: [paused, rules_off, allowed, own, no_match]
        scope: { enum: [general, surface, uploader, series] }
        kind: { enum: [danmaku, comment, live], description: With the scope `surface`. }
        name: { type: string, description: The uploader's or the series'. }
        fix: { type: object, description: "With `paused` and `rules_off`: the body for `PATCH /v1/settings`." }
        rule: { $ref: "#/components/schemas/Rule" }

    Skipped:
      type: object
      required: [pattern, code, reason]
      additionalProperties: false
      properties:
        pattern: { type: string }
        code:
          description: api.md explains each.
          enum: [duplicate, empty, too_long, bad_regex, foreign_regex, bad_sender, bad_user, unknown_type,
                 invalid, allow_rule, like_rule, name_rule, not_danmaku, not_xml]
        reason: { type: string, description: In English. }
        syntax: { type: string, description: "With `foreign_regex`: what was refused, such as `\\Z` or the flag `/x`." }

    Backup:
      type: object
      required: [localguard_backup, settings, rules]
      additionalProperties: false
      properties:
        localguard_backup: { enum: [2, 3], description: The format's version. }
        settings: { $ref: "#/components/schemas/Settings" }
        names:
          description: Restoring a backup without them leaves none.
          type: array
          maxItems: 200
          items: { $ref: "#/components/schemas/NameDraft" }
        rules: { $ref: "#/components/schemas/Drafts" }

    Token:
      type: object
      required: [token]
      additionalProperties: false
      properties:
        token: { type: string }

    Clients:
      type: object
      required: [clients, waiting]
      additionalProperties: false
      properties:
        clients:
          type: array
          items:
            type: object
            required: [id, name, created, browser, last_used, allowed_by]
            additionalProperties: false
            properties:
              id: { type: integer }
              name: { type: string, description: "An extension's origin, or the name given to a script's token." }
              created: { type: number, description: Unix time. }
              browser: { type: [string, "null"], description: "By its `User-Agent`, such as Edge." }
              last_used: { type: [number, "null"], description: "Unix time. After a restart, up to an hour early." }
              allowed_by: { type: [integer, "null"], description: The client through which it was allowed. }
        waiting:
          type: array
          items:
            type: object
            required: [name, code, browser, own_user]
            additionalProperties: false
            properties:
              name: { type: string }
              code: { type: string }
              browser: { type: [string, "null"] }
              own_user: { type: boolean, description: The system confirms that it runs as the daemon's user. }

    Autostart:
      type: object
      required: [enabled]
      properties:
        enabled: { type: boolean }

    Status:
      type: object
      required: [version, device, models, categories_off, set_aside]
      additionalProperties: false
      properties:
        version: { type: string }
        device:
          type: object
          required: [name, provider, reason, message]
          properties:
            name: { enum: [cpu, cuda] }
            provider: { type: string, description: The one that ONNX Runtime really uses. }
            reason:
              description: |
                `chosen`: `--device cpu`. `no_cuda`: no card, or no GPU build of ONNX Runtime. `cuda_failed`: at
                start or midway.
              enum: [chosen, no_cuda, cuda_failed, cuda_works]
            message: { type: string, description: "The cause, in English." }
        models:
          type: array
          items:
            type: object
            required: [name, state, problem]
            properties:
              name: { enum: [spam, offense, acrostic, opinions] }
              state: { enum: [loaded, not_loaded, failed] }
              problem: { type: [string, "null"], description: "Why it failed, in English." }
        categories_off:
          description: Those that failed models switch off.
          type: array
          items: { $ref: "#/components/schemas/Category" }
        set_aside:
          description: The paths of the damaged databases in the data folder.
          type: array
          items: { type: string }
