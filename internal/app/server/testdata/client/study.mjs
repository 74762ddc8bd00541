// Completes a study through the generated client alone.
import assert from "node:assert/strict";
import {Api} from "./client.js";

const api = new Api({baseUrl: process.argv[2]}).v1;
const loss = ({x, kind}) => (x - 0.3) ** 2 + (kind === "good" ? 0 : 1);

await api.createStudy({name: "bowl", minimize: "loss", budget: 25, seed: 1, parameters: {x: {min: 0, max: 1}, kind: {values: ["good", "bad"]}}});
await api.importTrials("bowl", [{params: {x: 1, kind: "bad"}, results: {loss: 1.49}}]);
for (let trials; (trials = (await api.ask("bowl", {count: 2, within_budget: true})).data).length > 0;) {
  for (const {number, params} of trials) await api.tell("bowl", {number, results: {loss: loss(params)}});
}

const best = (await api.best("bowl")).data;
assert.ok(loss(best.params) < 0.001);
assert.equal((await api.front("bowl")).data[0].number, best.number);
assert.ok(Math.abs((await api.predict("bowl", [best.params])).data[0].predicted.loss.mean) < 0.05);
assert.equal((await api.listTrials("bowl", {from: 20})).data.length, 5);
assert.deepEqual((await api.listStudies()).data[0].trials, {complete: 25});
console.log("the generated client completed a study; best:", best.params);
