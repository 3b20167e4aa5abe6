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
      ${verdictButtons(view, chosen)}
      <span class="lesser">
        ${button("Undo", ["act", "undo"], { off: !round })}
        ${button("Start again", ["act", "start_again"], { off: !round })}
        ${button("Hand over →", ["handOver"], { off: !round })}
      </span>
    </div>`;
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
      `Here are five real applicants' chances of a loan, with their ages, loans and bank accounts.
      You are the auditor. Choose two whose chances are further apart than their differences justify.`,
    ];
  if (!last.complaint)
    return [
      view.ruled_out ? "The policy drifts back over your line" : "With no complaint, only accuracy counts",
      view.ruled_out
        ? "The learner cannot see your lines. It sees only examples, and the real ones say who repaid. You will have to complain again."
        : "A real example says whether that person repaid. Weight moves toward the rules that get the fewest of them wrong.",
    ];
  const [higher, lower] = [last.complaint.higher, last.complaint.lower].map((i) => LETTERS[i]);
  return [
    "Your complaint became two fake examples",
    html`Real examples say who repaid. The fake ones say no to ${higher}, and yes to ${lower}. Rules that err lose weight, and
    <b>the gap goes ${changeOfGap(last)}</b>.
    ${view.path.length < 5 ? "Is any pair still unfair?" : "When you tire of this, hand over to a simulated auditor."}`,
  ];
}
