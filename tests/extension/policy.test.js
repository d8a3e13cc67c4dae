import assert from "node:assert/strict";
import { test } from "node:test";

import { readFileSync } from "node:fs";
import { Policy } from "../../extension/shared/policy.js";

const CASES = JSON.parse(readFileSync(new URL("../core/policy_cases.json", import.meta.url), "utf8"));

test("there are cases of both outcomes", () => {
  assert.deepEqual(new Set(CASES.map(({ hide }) => hide)), new Set([true, false]));
});

for (const { name, settings, context, kind, verdict, hide } of CASES) {
  test(`as in the daemon: ${name}`, () => {
    assert.equal(new Policy(settings, context).reasons(verdict, kind).length > 0, hide);
  });
}

test("the reasons are the findings that apply, the surest first", () => {
  const findings = [
    { category: "junk", level: 2 },
    { category: "ad", level: 3 },
    { category: "abuse", level: 1 },
  ];
  const policy = new Policy({ enabled: true, levels: { junk: 2, ad: 2, abuse: 2 } });
  assert.deepEqual(policy.reasons({ findings }, "live"), [findings[2], findings[0]]);
});
