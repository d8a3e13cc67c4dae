// Has the playing video's replies judged again when rules or settings change, or the daemon is back. Only a
// reply tells who sent a danmaku, which words are a crowd's, and which cut lines would now be shown.
"use strict";

{
  const SETTLE_MS = 200;
  // Slower than the tab's allowance refills, so that the player's own requests always find room.
  const MS_PER_MEGABYTE = 600;
  let renewing = false;

  /** @param {Verdict} verdict */
  const keyOf = ({ id, time, text }) => `${id} ${time} ${text}`;

  /**
   * What was cut stays cut, whatever the new verdicts say.
   * @param {Verdict[]} earlier
   * @param {Verdict[]} latest
   * @returns {Verdict[]}
   */
  function withEarlierCuts(earlier, latest) {
    const cut = new Set(earlier.filter(({ hide }) => hide).map(keyOf));
    const flagged = new Set(latest.map(keyOf));
    const cleared = earlier.filter((verdict) => verdict.hide && !flagged.has(keyOf(verdict)));
    return [
      ...latest.map((verdict) => ({ ...verdict, hide: cut.has(keyOf(verdict)) })),
      ...cleared.map((verdict) => ({ ...verdict, findings: [] })),
    ];
  }

  /** @returns {Promise<boolean>} Whether a reply was renewed. */
  async function renewOne() {
    const stream = videos.currentStream();
    const video = videos.current();
    const replies = [...(video?.replies.values() ?? [])];
    const reply = replies.findLast(({ body, stamp }) => body && stamp !== verdicts.stamp());
    if (!verdicts.enabled || workerLink.isDown || !stream || !video || !reply?.body) return false;
    const answer = await askAboutReply(stream, reply.body, true);
    if (!answer) {
      // It has never been judged, so it may be the reply that is at fault.
      if (!reply.stamp) delete reply.body;
      return false;
    }

    const { verdicts: latest, total } = answer.judgement;
    reply.verdicts = reply.cutUnexplained ? latest : withEarlierCuts(reply.verdicts, latest);
    reply.failed &&= !reply.cutUnexplained;
    Object.assign(reply, { total, stamp: answer.stamp, cutUnexplained: false });
    const sole = replies.flatMap((each) => each.verdicts.filter((verdict) => verdict.sole));
    video.blocked = new Map(sole.map((verdict) => [verdict.text.trim(), verdict]));
    knownTexts.learn(answer.judgement, answer.stamp);
    await sleep(MS_PER_MEGABYTE * Math.max(1, reply.body.size / 2 ** 20));
    return true;
  }

  verdicts.addEventListener("change", async () => {
    if (renewing) return;
    renewing = true;
    await sleep(SETTLE_MS);
    while (await renewOne());
    renewing = false;
  });
}
