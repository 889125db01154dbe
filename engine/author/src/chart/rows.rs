//! Puts a plan's steps and frames into rows and lanes, in the world's words.

use indexmap::{IndexMap, IndexSet};
use storyloom_narrate::{Narrator, Style};
use storyloom_story::{Atom, Literal, Plan, ThingId, World};
use storyloom_text::english::capitalised;

use super::{COLOURS, Chart, GREY, Lane, Row, RowKind, links};
use crate::words::Words;

/// A row, before there are words for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Start,
    Step(usize),
    Goal(usize),
    Ending,
}

/// The frames of one character for one goal, from one motive.
pub(super) struct Pursuit {
    actor: ThingId,
    intention: Literal,
    pub motive: Option<usize>,
    steps: Vec<usize>,
}

pub(super) fn chart(world: &World, plan: &Plan, ending: usize) -> Chart {
    let style = Style::default();
    let (narrator, words) = (Narrator::new(world, &style), Words::new(world));
    let pursuits = pursuits(plan);
    let parts = parts(plan, &pursuits);
    let owners_of = |part: &Part| match *part {
        Part::Step(step) if plan.events[step].actors.is_empty() => vec![None],
        Part::Step(step) => plan.events[step].actors.iter().copied().map(Some).collect(),
        Part::Goal(goal) => vec![Some(pursuits[goal].actor)],
        Part::Start | Part::Ending => Vec::new(),
    };
    let mut owners = IndexSet::<_>::from_iter(parts.iter().flat_map(owners_of));
    owners.sort_by_key(Option::is_some);

    let is_imagined = |step: usize| plan.events[step].branch.is_some();
    let mut count = 0;
    let rows = parts.iter().map(|part| {
        let (kind, text, thwarted, origin) = match *part {
            Part::Start => (RowKind::Start, "the start".to_owned(), false, None),
            Part::Step(step) => {
                let (event, happens) = (&plan.events[step], !is_imagined(step));
                count += usize::from(happens);
                let (number, happening) = (happens.then_some(count), event.actors.is_empty());
                let origin = &world[event.step.action].origin;
                let text = step_text(&narrator, &words, plan, step);
                (RowKind::Step { step, number, happening }, text, !happens, Some(origin))
            }
            Part::Goal(goal) => {
                let Pursuit { actor, intention, motive, steps } = &pursuits[goal];
                let since = if motive.is_none() { "from the start, " } else { "" };
                let (who, what) = (words.thing(*actor), narrator.literal_clause(intention));
                let members = steps.iter().filter_map(|&it| parts.get_index_of(&Part::Step(it)));
                let kind =
                    RowKind::Goal { members: members.collect(), intention: intention.clone() };
                let thwarted = steps.last().is_some_and(|&it| is_imagined(it));
                (kind, format!("{since}{who} wanted {what}"), thwarted, None)
            }
            Part::Ending => {
                let ending = &world.endings[ending];
                let text = match world.endings.len() {
                    1 => "the ending".to_owned(),
                    _ => format!("the ending: {}", ending.name),
                };
                (RowKind::Ending, text, false, Some(&ending.origin))
            }
        };
        let own = owners_of(part);
        let lanes = (0..owners.len()).filter(|&lane| own.contains(&owners[lane])).collect();
        Row { kind, text: capitalised(&text), lanes, thwarted, origin: origin.cloned() }
    });
    let rows = Vec::from_iter(rows);

    // A character keeps one colour from story to story, unless another has it in this one.
    let mut taken = Vec::new();
    let lanes = owners.iter().map(|owner| {
        let Some(actor) = owner else {
            return Lane { name: "Happenings".to_owned(), colour: GREY };
        };
        let colour = |shift: usize| COLOURS[(actor.0 + shift) % COLOURS.len()];
        let colour =
            (0..COLOURS.len()).map(colour).find(|it| !taken.contains(it)).unwrap_or(colour(0));
        taken.push(colour);
        Lane { name: capitalised(&words.thing(*actor)), colour }
    });
    let links = links::between(&parts, &pursuits, world, plan, &narrator);
    Chart { title: world.name.clone(), lanes: lanes.collect(), rows, links }
}

fn pursuits(plan: &Plan) -> Vec<Pursuit> {
    let mut merged = IndexMap::<_, Vec<usize>>::new();
    for frame in &plan.frames {
        merged.entry((frame.actor, &frame.goal, frame.motive)).or_default().extend(&frame.steps);
    }
    let pursuits = merged.into_iter().map(|((actor, goal, motive), mut steps)| {
        steps.sort_unstable();
        steps.dedup();
        let atom = Atom::Intends { who: actor, goal: Clone::clone(goal) };
        Pursuit { actor, intention: Literal { atom, positive: true }, motive, steps }
    });
    pursuits.collect()
}

fn parts(plan: &Plan, pursuits: &[Pursuit]) -> IndexSet<Part> {
    let place = |part: &Part| match *part {
        Part::Start => (0, 0),
        Part::Step(step) => (step, 2),
        Part::Goal(goal) => match &pursuits[goal] {
            Pursuit { motive: Some(motive), .. } => (*motive, 3),
            Pursuit { steps, .. } => (steps.first().copied().unwrap_or_default(), 1),
        },
        Part::Ending => (usize::MAX, 0),
    };
    let mut parts = IndexSet::from([Part::Start, Part::Ending]);
    parts.extend((0..plan.events.len()).map(Part::Step));
    parts.extend((0..pursuits.len()).map(Part::Goal));
    parts.sort_by_key(place);
    parts
}

fn step_text(narrator: &Narrator, words: &Words, plan: &Plan, step: usize) -> String {
    let event = &plan.events[step];
    if event.branch.is_none() {
        return narrator.step_clause(plan, step);
    }
    let meant = event.actors.iter().find_map(|&actor| {
        Some(format!("{} meant to {}", words.thing(actor), narrator.deed(event, actor)?))
    });
    meant.unwrap_or_else(|| format!("it was not to be that {}", narrator.event_clause(event)))
}
