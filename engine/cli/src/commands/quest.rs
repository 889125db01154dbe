//! `storyloom quest`.

use std::{path::PathBuf, sync::Arc};

use serde::Serialize;
use storyloom_quest::{Answer, Category, Miss, NodeId, Quest, Question, Selection};
use storyloom_runtime::{Engine, Error, Observer, Result, Settings, Tell, quest_of};

use crate::{
    console::Console,
    flags::{self, Calling, Choosing, Framing, Wording},
};

/// How many questions a message lists.
const MOST_OFFERED: usize = 10;

#[derive(clap::Args)]
#[command(after_help = flags::bundled("worlds", storyloom_bundle::BUNDLE.worlds))]
pub struct Args {
    /// A Lua file, a PDDL domain, the name of a bundled world, or a structure in a .toml file
    world: PathBuf,
    #[command(flatten)]
    framing: Framing,
    /// The story to ask about, as `check` reads it [default: the one that `tell` gives]
    #[arg(long, value_name = "FILE", conflicts_with = "generator")]
    story: Option<PathBuf>,
    /// Answer one question, such as "why did Aladdin slay the dragon"
    #[arg(long, short, value_name = "TEXT", conflicts_with_all = ["node", "ask"])]
    question: Option<String>,
    /// Answer the question about the node of this number; --graph lists them
    #[arg(long, value_name = "N")]
    node: Option<u32>,
    /// What to ask: why, how, when, enablement or consequence
    #[arg(long, value_name = "KIND", default_value_t = Category::Why)]
    ask: Category,
    /// Pair every node with every other; with one question, list its poor answers too
    #[arg(long, conflicts_with = "graph")]
    all: bool,
    /// Print the structure itself. A drawing marks the answers to a question
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, default_missing_value = "text")]
    graph: Option<Format>,
    #[command(flatten)]
    wording: Wording,
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    calling: Calling,
    /// Print each pair, or with --graph each node, as a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Svg,
    Dot,
}

#[derive(Serialize)]
struct PairRecord<'a> {
    question: &'a str,
    answer: &'a str,
    good: bool,
    distance: Option<usize>,
    question_node: u32,
    answer_node: u32,
}

#[derive(Serialize)]
struct NodeRecord<'a> {
    node: u32,
    kind: &'static str,
    text: &'a str,
    step: Option<usize>,
    arcs: Vec<ArcRecord>,
}

#[derive(Serialize)]
struct ArcRecord {
    kind: &'static str,
    to: u32,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    if args.json && args.graph.is_some_and(|format| format != Format::Text) {
        return Err(Error::Usage("a drawing is not JSON; leave out `--json`".to_owned()));
    }
    let quest = open(args, console)?;
    let question = asked(args, &quest)?;
    match (args.graph, &question) {
        (Some(Format::Svg), _) => console.print(&quest.svg(question.as_ref())),
        (Some(Format::Dot), _) => console.print(&quest.dot(question.as_ref())),
        (Some(Format::Text), _) => list_nodes(&quest, args.json, console),
        (None, Some(question)) => {
            let mut answers = quest.answers(question, Selection::All);
            if !answers.iter().any(Answer::is_good) {
                console.log(&format!("QUEST finds no good answer to: {}", question.text));
            }
            answers.retain(|answer| args.all || answer.is_good());
            print_pairs(&quest, question, &answers, args.json, console);
        }
        (None, None) => list_pairs(args, &quest, console),
    }
    Ok(())
}

fn open(args: &Args, console: &Arc<Console>) -> Result<Quest> {
    let generator = args.choosing.generator.clone();
    let style = args.wording.style.clone();
    let flags = Settings { generator, style, rules: args.framing.rules, ..args.calling.settings() };
    let engine = Engine::new(storyloom_bundle::BUNDLE, flags.load(Some(&args.world))?);
    if args.world.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
        if args.framing.problem.is_some() || args.story.is_some() || args.framing.rules.is_some() {
            let cause = "a structure has no `--problem`, `--story` or `--rules`";
            return Err(Error::Usage(cause.to_owned()));
        }
        return engine.structure(&args.world);
    }
    let world = args
        .wording
        .world(&engine, &args.world, args.framing.problem.as_deref(), &console.sandbox())
        .world?;
    let world = Arc::new(world);
    let plan = console.patiently(|| {
        if let Some(story) = &args.story {
            return engine.plan_in(&world, story, engine.settings().rules_for(&world), &**console);
        }
        let planner = engine.open(engine.settings().generator(), Some(world.clone()))?;
        let (params, mut plan) = (args.calling.params(&engine), None);
        let keep = |story: storyloom_runtime::Story| plan = story.plan;
        let diagnosis =
            storyloom_author::tell(&engine, &planner, &Tell::default(), &params, &**console, keep)?;
        diagnosis.map_or(Ok(()), |diagnosis| diagnosis.outcome())?;
        plan.ok_or_else(|| Error::input(format!("{} gave no story of this world", planner.name())))
    })?;
    Ok(quest_of(&world, &plan))
}

fn asked(args: &Args, quest: &Quest) -> Result<Option<Question>> {
    if let Some(number) = args.node {
        let none = || Error::input(format!("there is no node {number}; `--graph` lists the nodes"));
        return Ok(Some(
            quest.question(args.ask, quest.structure().numbered(number).ok_or_else(none)?),
        ));
    }
    let refuse = |miss| {
        let (cause, offered) = match miss {
            Miss::Ambiguous(all) => ("that fits several questions, such as:", all),
            Miss::Unknown(near) => ("this story has no such question; the nearest are:", near),
        };
        let lines = offered.iter().take(MOST_OFFERED).map(|it| format!("\n  {}", it.text));
        Error::input(format!("{cause}{}", String::from_iter(lines)))
    };
    args.question.as_ref().map(|typed| quest.find(typed).map_err(refuse)).transpose()
}

fn list_pairs(args: &Args, quest: &Quest, console: &Console) {
    let selection = if args.all { Selection::All } else { quest.usual_selection(args.ask) };
    let (mut pairs, mut good) = (0, 0);
    for question in quest.questions(args.ask, selection).iter().take_while(|_| !console.is_over()) {
        let answers = quest.answers(question, selection);
        if pairs > 0 && !answers.is_empty() && !args.json {
            console.print("");
        }
        print_pairs(quest, question, &answers, args.json, console);
        pairs += answers.len();
        good += answers.iter().filter(|answer| answer.is_good()).count();
    }
    if !console.is_over() {
        let nodes = quest.structure().nodes().len();
        console
            .log(&format!("nodes: {nodes}; pairs: {pairs} ({good} good, {} poor)", pairs - good));
    }
}

fn print_pairs(
    quest: &Quest,
    question: &Question,
    answers: &[Answer],
    json: bool,
    console: &Console,
) {
    if !json && !answers.is_empty() {
        console.print(&question.text);
    }
    for answer @ &Answer { text, node, distance } in answers {
        match distance {
            _ if json => console.print_json(&PairRecord {
                question: &question.text,
                answer: text,
                good: answer.is_good(),
                distance,
                question_node: quest.structure()[question.nodes[0]].number,
                answer_node: quest.structure()[node].number,
            }),
            Some(distance) => console.print(&format!("  good {distance:>2}  {text}")),
            None => console.print(&format!("  poor     {text}")),
        }
    }
}

fn list_nodes(quest: &Quest, json: bool, console: &Console) {
    let structure = quest.structure();
    let mut arcs = structure.arcs().iter().peekable();
    for (id, node) in structure.ids().zip(structure.nodes()) {
        let leaving = std::iter::from_fn(|| arcs.next_if(|arc| arc.from == id));
        let number = |to: NodeId| structure[to].number;
        let record = NodeRecord {
            node: node.number,
            kind: node.kind.name(),
            text: &quest.wording(id).statement,
            step: node.source.map(|it| it.step),
            arcs: leaving
                .map(|arc| ArcRecord { kind: arc.kind.letter(), to: number(arc.to) })
                .collect(),
        };
        if json {
            console.print_json(&record);
        } else {
            let NodeRecord { node, kind, text, arcs, .. } = record;
            let arcs =
                String::from_iter(arcs.iter().map(|arc| format!("  {}→{}", arc.kind, arc.to)));
            console.print(&format!("{node:>3}  {kind:5}  {text}{arcs}"));
        }
    }
}
