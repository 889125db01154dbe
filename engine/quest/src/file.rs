//! Reads a structure that was written by hand, in TOML.

use std::collections::BTreeMap;

use serde::{Deserialize, de::DeserializeOwned};
use storyloom_story::{Origin, Problem, Problems, did_you_mean};
use toml::Spanned;

use crate::{Arc, ArcKind, Node, NodeId, NodeKind, Quest, Structure, Wording, structure::Move};

const FORMAT: u32 = 1;
const MOST_BYTES: usize = 1 << 20;
const MOST_NODES: usize = 5000;
const MOST_CHARACTERS: usize = 500;
/// Past so many, more problems help nobody.
const MOST_PROBLEMS: usize = 20;

#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "format")]
    _format: Option<u32>,
    nodes: BTreeMap<Spanned<String>, WrittenNode>,
    #[serde(default)]
    arcs: BTreeMap<Spanned<String>, Vec<Spanned<Chain>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a node, such as { event = \"the king died\" }")]
struct WrittenNode {
    event: Option<String>,
    goal: Option<String>,
    ask: Option<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "arcs are lists of node numbers inside a list, such as [[1, 2], [4, 5]]"
)]
enum Chain {
    Numbers(Vec<u32>),
}

impl Quest {
    /// Reads the text of a structure's file, which messages call `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self, Problems> {
        let mut reader = Reader { file, text, faults: Vec::new() };
        let quest = reader.read();
        reader.faults.sort_by_key(|fault| fault.0);
        let faults = reader.faults.iter().take(MOST_PROBLEMS);
        let problems = faults.map(|(at, message)| Problem::at(&reader.origin(*at), message));
        quest.ok_or_else(|| Problems(problems.collect()))
    }
}

struct Reader<'a> {
    file: &'a str,
    text: &'a str,
    /// Each with the offset of its place.
    faults: Vec<(usize, String)>,
}

impl Reader<'_> {
    /// None if anything is at fault.
    fn read(&mut self) -> Option<Quest> {
        if self.text.len() > MOST_BYTES {
            return self.refuse(0, format!("a structure is at most {} MiB", MOST_BYTES >> 20));
        }
        if let Some(format) = self.parse::<Version>()?.format.filter(|it| *it.get_ref() != FORMAT) {
            let cause = format!("this has format {format}, and this version knows {FORMAT}");
            return self.refuse(format.span().start, cause);
        }
        let written: Written = self.parse()?;
        if !(1..=MOST_NODES).contains(&written.nodes.len()) {
            return self.refuse(0, format!("a structure has from 1 to {MOST_NODES} nodes"));
        }
        let mut numbered = BTreeMap::new();
        for (key, node) in &written.nodes {
            match worded(key.get_ref(), node) {
                Ok(node @ (Node { number, .. }, _)) => {
                    if numbered.insert(number, node).is_some() {
                        self.faults.push((key.span().start, format!("two nodes are {number}")));
                    }
                }
                Err(cause) => self.faults.push((key.span().start, cause)),
            }
        }
        // An arc to a node that is at fault would only be a second message about it.
        self.faults.is_empty().then_some(())?;
        let (nodes, wordings): (Vec<_>, _) = numbered.into_values().unzip();
        let arcs = self.arcs(&written, &Structure::new(nodes.clone(), Vec::new()));
        let structure = Structure::new(nodes, arcs.keys().copied().collect());
        if let Some(arc) = arc_of_a_cycle(&structure) {
            let (from, to) = (structure[arc.from].number, structure[arc.to].number);
            let cause = format!("the arc from {from} to {to} is part of a circle of arcs");
            return self.refuse(arcs[&arc], cause);
        }
        self.faults.is_empty().then_some(Quest { structure, wordings })
    }

    /// Each with the offset at which it is written.
    fn arcs(&mut self, written: &Written, nodes: &Structure) -> BTreeMap<Arc, usize> {
        let mut arcs = BTreeMap::new();
        for (key, chains) in &written.arcs {
            let name = key.get_ref();
            let is_named = |kind: &ArcKind| {
                [kind.name(), kind.letter()].iter().any(|it| it.eq_ignore_ascii_case(name))
            };
            let Some(kind) = ArcKind::ALL.into_iter().find(is_named) else {
                let names = ArcKind::ALL.map(ArcKind::name);
                let (all, hint) = (names.join(", "), did_you_mean(name, names));
                self.faults.push((key.span().start, format!("`{name}` is none of {all}{hint}")));
                continue;
            };
            for chain in chains {
                let (at, Chain::Numbers(numbers)) = (chain.span().start, chain.get_ref());
                if numbers.len() < 2 {
                    self.faults.push((at, "an arc needs two nodes".to_owned()));
                }
                for ends in numbers.windows(2) {
                    match arc(nodes, kind, ends[0], ends[1]) {
                        Ok(arc) => drop(arcs.insert(arc, at)),
                        Err(cause) => self.faults.push((at, cause)),
                    }
                }
            }
        }
        self.faults.dedup();
        arcs
    }

    fn parse<T: DeserializeOwned>(&mut self) -> Option<T> {
        toml::from_str(self.text).map_or_else(
            |error| self.refuse(error.span().map_or(0, |it| it.start), error.message().to_owned()),
            Some,
        )
    }

    fn refuse<T>(&mut self, at: usize, cause: String) -> Option<T> {
        self.faults.push((at, cause));
        None
    }

    fn origin(&self, at: usize) -> Origin {
        let line = 1 + self.text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        Origin { file: self.file.into(), line }
    }
}

fn worded(key: &str, node: &WrittenNode) -> Result<(Node, Wording), String> {
    let number = key.parse().map_err(|_| format!("a node's name is a number, and not `{key}`"))?;
    let (kind, text) = match (&node.event, &node.goal) {
        (Some(text), None) => (NodeKind::Event, text),
        (None, Some(text)) => (NodeKind::Goal, text),
        _ => return Err(format!("node {number} needs either `event` or `goal`")),
    };
    // It goes inside a sentence, on one line.
    let clause = |text: &String| {
        let words = text.split(|it: char| it.is_whitespace() || it.is_control());
        let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        let clause = line.trim_end_matches(['.', '?', ' ']);
        let fits = (1..=MOST_CHARACTERS).contains(&clause.chars().count());
        fits.then(|| clause.to_owned())
            .ok_or(format!("each text of node {number} has from 1 to {MOST_CHARACTERS} characters"))
    };
    let ask = node.ask.as_ref().map(clause).transpose()?;
    Ok((Node { number, kind, source: None }, Wording::of_clause(&clause(text)?, ask.as_deref())))
}

fn arc(nodes: &Structure, kind: ArcKind, from: u32, to: u32) -> Result<Arc, String> {
    let a = |kind| if kind == NodeKind::Event { "an event" } else { "a goal" };
    let (first, second) = kind.joins();
    let end = |number, wanted| match nodes.numbered(number) {
        None => Err(format!("there is no node {number}")),
        Some(node) if nodes[node].kind == wanted => Ok(node),
        Some(node) => Err(format!(
            "{} arcs go from {} to {}, and node {number} is {}",
            kind.name(),
            a(first),
            a(second),
            a(nodes[node].kind)
        )),
    };
    Ok(Arc { from: end(from, first)?, to: end(to, second)?, kind })
}

/// Two events may imply each other, so those arcs make no cycle.
fn arc_of_a_cycle(structure: &Structure) -> Option<Arc> {
    let kinds = [ArcKind::Consequence, ArcKind::Reason, ArcKind::Initiate, ArcKind::Outcome];
    let (forward, backward) = (kinds.map(Move::Forward), kinds.map(Move::Backward));
    // Takes away each node that nothing left leads to.
    let mut leading =
        Vec::from_iter(structure.ids().map(|it| structure.next(it, &backward).count()));
    let mut free = Vec::from_iter(structure.ids().filter(|it| leading[it.0] == 0));
    while let Some(node) = free.pop() {
        for next in structure.next(node, &forward) {
            leading[next.0] -= 1;
            free.extend((leading[next.0] == 0).then_some(next));
        }
    }
    // Going back among the rest for long enough ends on a cycle.
    let is_left = |node: &NodeId| leading[node.0] > 0;
    let before = |node| structure.next(node, &backward).find(is_left);
    let to = structure.ids().try_fold(structure.ids().find(is_left)?, |node, _| before(node))?;
    let ends = (before(to)?, to);
    structure.arcs().iter().find(|it| (it.from, it.to) == ends).copied()
}
