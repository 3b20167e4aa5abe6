// The second stage: a simulated auditor plays on, and the reader sets the constants.

const LEARNERS = {
  Hedge: "Hedge",
  "Context-FTPL": "Context-FTPL, the paper's learner",
  Rehearsing: "Our rehearsing learner, which files old complaints again by itself",
};

function drawTugOfWar(view, { running, wanted }) {
  const round = view.path.length - 1;
  const settings = { ...view.game, ...wanted };
  const over = round === view.n_rounds;
  const [x, y] = place(view.best);
  const layers = {
    beneath: [region(view.tolerated, "slack"), region(view.fair, "fair")],
    above: html`<path class="star" transform="translate(${x} ${y})" d="M0-9 2.4-3.2 8.6-2.8 3.8 1.2 5.3 7.3 0 4-5.3 7.3-3.8 1.2-8.6-2.8-2.4-3.2Z"/>`,
    caption: html`<span><i class="key fair"></i>fair</span> <span><i class="key slack"></i>the slack ε</span> <span>★ best fair policy</span>`,
  };
  return html`${story(storyOfTugOfWar(view, over))}
    <div class="stage tug">
      <div>
        ${fivePeople(view, (!over && view.verdict) || [], false)}
        <div class="settings">
          ${slider("Penalty C", "penalty", settings.penalty, 1, 20, 1)}
          ${slider("Slack ε", "epsilon", settings.epsilon, 0.02, 0.3, 0.02)}
          <div class="learners" role="group" aria-label="The learner">${Object.keys(LEARNERS).map((learner) =>
            button(learner, ["change", { learner }], { pressed: learner === settings.learner }),
          )}</div>
        </div>
      </div>
      ${triangle(view, layers)}
      <div class="scores">
        ${curve(view, "complaints", "Complaints")}${curve(view, "regret", "Regret")}
        <p>${view.earlier
          ? html`<i class="key earlier"></i>Your last game: ${view.earlier.learner}, C = ${view.earlier.penalty}, ε = ${view.earlier.epsilon}`
          : "Regret is the learner's mistakes, minus those of the best fair policy."}</p>
      </div>
    </div>
    <div class="actions">
      <span class="verdicts">
        ${button(running ? "Pause" : over ? "Play again" : "Play", over ? ["change", {}] : ["run", !running], { kind: "leading" })}
        ${button("One round", ["act", "play", 1], { off: over })}
      </span>
      <span class="lesser">Round ${round} of ${view.n_rounds}</span>
    </div>`;
}

function slider(words, name, value, min, max, step) {
  return html`<label><span>${words} <b aria-hidden="true">= ${value}</b></span>
    <input type="range" name="${name}" min="${min}" max="${max}" step="${step}" value="${value}"></label>`;
}

function curve(view, score, title) {
  const [now, earlier] = [view.game[score], view.earlier?.[score] ?? []];
  const reach = (values) => 20 * Math.ceil(Math.max(0, ...values) / 20);
  const all = [...now, ...earlier];
  const [low, high] = [-reach(all.map((value) => -value)), reach(all) || 20];
  const x = (round) => (34 + (210 * round) / view.n_rounds).toFixed(1);
  const y = (value) => (82 - (74 * (value - low)) / (high - low)).toFixed(1);
  const line = (values, kind) => html`<polyline class="${kind}" points="${values.map((value, round) => [x(round), y(value)]).join(" ")}"/>`;
  const levels = [...new Set([low, high])].map((level) => html`<text x="29" y="${+y(level) + 4}" text-anchor="end">${signed(level)}</text>`);
  return html`<figure class="curve">
    <figcaption>${title}: <b>${signed(now.at(-1))}</b>${view.earlier && html` <small>(it was ${signed(earlier.at(-1))})</small>`}</figcaption>
    <svg viewBox="0 0 250 100" role="img" aria-label="${title} so far, against the round">
      <path class="axis" d="M34 8V82M34 ${y(0)}H244"/>${levels}
      <text x="244" y="97" text-anchor="end">round ${view.n_rounds}</text>
      ${line(earlier, "earlier")}${line(now, score)}
    </svg>
  </figure>`;
}

function storyOfTugOfWar({ game, n_rounds }, over) {
  if (!over)
    return [
      "How much should a complaint weigh?",
      `The labels pull the policy out of the fair region, which the learner cannot see, and complaints push it back.
      The auditor is now simulated, and thinks that age should not matter. Each fake example has the weight C.`,
    ];
  const [complaints, regret] = [game.complaints.at(-1), Math.round(game.regret.at(-1))];
  let lesson = "The learner erred about as much as the best fair policy. Predict the complaints at half this C, and try it.";
  if (complaints > 0.75 * n_rounds) lesson = "The labels won: a complaint weighs too little to hold the policy back. Raise C.";
  else if (regret < -5) lesson = "A negative regret means fewer mistakes than the best fair policy, by straying outside the fair region. Change one setting, and predict what follows.";
  else if (regret > 5) lesson = "The learner made more mistakes than the best fair policy, since the complaints kept pushing it toward “never”. That is the price of sparing the auditor.";
  return [
    `${count(complaints, "complaint")} in ${n_rounds} rounds, and a regret of ${signed(regret)}`,
    `${LEARNERS[game.learner]}, with C = ${game.penalty} and ε = ${game.epsilon}. ${lesson}`,
  ];
}
