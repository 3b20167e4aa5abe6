// The first stage: a complaint becomes two fake examples, cuts the triangle, and moves the policy.

function drawThreeRules(view, { chosen }) {
  const round = view.path.length - 1;
  const caption = view.cuts.length
    ? html`<i class="key hatched"></i>If you are right, no fair policy lies here.`
    : html`<i class="key policy"></i>The policy. The nearer a corner, the more that rule weighs.`;
  return html`${story(storyOfThreeRules(view, chosen))}
    <div class="stage">
      <div>${fivePeople(view, chosen, true)}${examples(view.last, round)}</div>
      ${triangle(view, { beneath: view.cuts.map(cutOff), caption })}
    </div>
    <div class="actions">
      ${verdictButtons(chosen)}
      <span class="lesser">
        ${button("Undo", ["act", "undo"], { off: !round })}
        ${button("Start again", ["act", "start_again"], { off: !round })}
        ${button("Hand over →", ["handOver"], { off: !round })}
      </span>
    </div>`;
}

function verdictButtons(chosen) {
  return html`<span class="verdicts">
    ${button("Treated unfairly", ["act", "judge", chosen], { off: chosen.length < 2, kind: "unfair" })}
    ${button("No unfair pair", ["act", "judge", null])}
  </span>`;
}

// Each example stands under the person whom it is about.
function examples(last, round) {
  if (!last)
    return html`<p class="examples hint">Each round, the examples that the learner is given will appear here.</p>`;
  const example = (position, person, kind) => html`<span class="example ${kind}" style="grid-column:${person + 1}">
    ${kind}: <b>${last.labels[position] ? "yes" : "no"}</b> <small>weight ${last.weights[position]}</small></span>`;
  const { higher, lower } = last.complaint ?? {};
  return html`<div class="examples" data-key="${round}">
    ${[0, 1, 2, 3, 4].map((i) => example(i, i, "real"))}
    ${last.complaint && [example(5, higher, "fake"), example(6, lower, "fake")]}
  </div>`;
}

function storyOfThreeRules(view, chosen) {
  const { last } = view;
  if (chosen.length) return comparison(view, chosen, (i) => LETTERS[i]);
  if (!last)
    return [
      "Is any pair treated unfairly?",
      `Five real applicants each have a chance of a loan: the total weight of the rules that say yes to them.
      You are the auditor. Choose two people whose chances are further apart than their differences justify.`,
    ];
  const charges = listed(view.rules.map((name, rule) => `${last.losses[rule]} for “${name}”`));
  if (!last.complaint)
    return [
      view.ruled_out ? "The labels pull the policy beyond your line" : "Without a complaint, only the labels pull",
      `A real example says whether that person repaid. The mistakes come to ${charges}, and weight moves to the rules
      that err least. ${view.ruled_out ? "The learner cannot see your lines, so you will have to complain again." : ""}`,
    ];
  const [higher, lower] = [last.complaint.higher, last.complaint.lower].map((i) => LETTERS[i]);
  const [before, after] = [last.before, last.after].map((chances) => pointsApart(...chances.slice(-2)));
  return [
    "Your complaint became two fake examples",
    html`They say that ${higher} should get a no, and ${lower} a yes. With them, the weighted mistakes come to ${charges}.
    So the weights shift, and <b>the gap goes from ${before} to ${signed(after)} points</b>.
    ${view.path.length < 5 ? "Is any pair still unfair?" : "When you have seen enough, hand over to a simulated auditor."}`,
  ];
}

function comparison({ people, chances }, chosen, name) {
  if (chosen.length === 1)
    return [`Whom would you compare with ${name(chosen[0])}?`, "Look for somebody who is much alike, but has a very different chance."];
  const [higher, lower] = [...chosen].sort((i, j) => chances[j] - chances[i]);
  const differing = Object.keys(people[higher]).filter((fact) => people[higher][fact] !== people[lower][fact]);
  const differences = listed(differing.map((fact) => `“${fact}”`));
  return [
    `${name(higher)} is ${count(pointsApart(chances[higher], chances[lower]), "point")} ahead of ${name(lower)}`,
    `${differing.length ? `They differ in ${differences}. Does that justify the gap?` : "They differ in nothing."}
    You need not say how alike they are, or whose chance is wrong.`,
  ];
}
