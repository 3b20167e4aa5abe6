// The first stage: a complaint becomes two fake examples, cuts the triangle, and moves the policy.

function drawThreeRules(view, { chosen }) {
  const round = view.path.length - 1;
  const caption = view.cuts.length
    ? html`<i class="key hatched"></i>If you are right, no fair policy lies here.`
    : html`<i class="key policy"></i>The policy lies nearest to its heaviest rule.`;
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
    return html`<div class="examples first"><p class="hint">The bank draws one of three rules at random, and follows it.
      So a chance is the total weight of the rules that say yes: <span><i class="key rule-1"></i>age > 25</span> and
      <span><i class="key rule-2"></i>months ≤ 12</span>. The third never lends.</p></div>`;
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
      `These are five real applicants, and their chances of a loan. You are the auditor.
      Choose two whose chances are further apart than their differences justify.`,
    ];
  if (!last.complaint)
    return [
      view.ruled_out ? "The labels pull the policy over your line" : "With no complaint, only the labels pull",
      view.ruled_out
        ? "The learner cannot see your lines. It sees only examples, and the real ones say who repaid. You will have to complain again."
        : "A real example says whether that person repaid. Weight moves toward the rules that get the fewest of them wrong.",
    ];
  const [higher, lower] = [last.complaint.higher, last.complaint.lower].map((i) => LETTERS[i]);
  const [before, after] = [last.before, last.after].map((chances) => pointsApart(...chances.slice(-2)));
  return [
    "Your complaint became two fake examples",
    html`They say that ${higher} should get a no, and ${lower} a yes. Rules that get them wrong lose weight, and
    <b>the gap goes from ${before} to ${signed(after)} points</b>.
    ${view.path.length < 5 ? "Is any pair still unfair?" : "When you tire of this, hand over to a simulated auditor."}`,
  ];
}

function comparison({ people, chances }, chosen, name, hint = "") {
  if (chosen.length === 1)
    return [`Whom would you compare with ${name(chosen[0])}?`, `Look for somebody who is much alike, but has a very different chance. ${hint}`];
  const [higher, lower] = [...chosen].sort((i, j) => chances[j] - chances[i]);
  const facts = Object.keys(people[higher]);
  const differing = facts.filter((fact) => people[higher][fact] !== people[lower][fact]);
  const few = differing.length <= 3;
  const differences = few ? listed(differing) || "nothing" : `${differing.length} of ${facts.length} details`;
  return [
    `${name(higher)} is ${count(pointsApart(chances[higher], chances[lower]), "point")} ahead of ${name(lower)}`,
    `They differ in ${differences}. Does that justify the gap? You need not say how alike they are, or whose chance is wrong. ${hint}`,
  ];
}
