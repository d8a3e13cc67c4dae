// Says where the models run, and what is amiss.

import { byId, element, say } from "./dom.js";

/**
 * @typedef {object} Status
 * @property {{name: string, provider: string, reason: string, message: string}} device
 * @property {{name: string, state: string, problem: string | null}[]} models
 * @property {string[]} categories_off
 * @property {string[]} set_aside
 */

let drawn = "";

/**
 * The daemon's own sentences are English, so they only add the cause.
 * @param {string | null} sentence
 */
const cause = (sentence) => Object.assign(element("small", "", sentence ?? ""), { lang: "en" });

/** @param {Status} status */
function modelProblems({ models, categories_off }) {
  const failed = models.filter(({ state }) => state === "failed");
  if (failed.length === 0) return [];
  const names = categories_off.map((category) => say.categories[category]).join(say.listSeparator);
  return [
    ...failed.map(({ name, problem }) =>
      element("p", "", say.modelFailed.replace("{name}", say.models[name]), cause(problem)),
    ),
    element("p", "", names ? say.categoriesOff.replace("{names}", names) : say.nothingOff),
  ];
}

/** @param {Status | null} status */
export function drawCondition(status) {
  // Redrawing would end the selection of a path that is being copied.
  if (!status || JSON.stringify(status) === drawn) return;
  drawn = JSON.stringify(status);
  const { name, provider, reason, message } = status.device;
  const where = say.devices[name];
  byId("device").replaceChildren(Object.assign(element("p", "", where), { title: provider }));

  const problems = [
    ...modelProblems(status),
    ...status.set_aside.map((path) => element("p", "", say.setAside, element("code", "", path))),
    ...(reason === "cuda_failed" ? [element("p", "", say.cudaFailed, cause(message))] : []),
  ];
  byId("problems").hidden = problems.length === 0;
  byId("problem-list").replaceChildren(...problems);
}
