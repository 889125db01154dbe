//! Questions, and the answers that each is paired with.

use indexmap::IndexMap;

use crate::{
    ArcKind, Category, Distances, NodeId, NodeKind, Quest, search::nearest, structure::Move,
};

/// One question in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// What it asks.
    pub category: Category,
    /// Its wording.
    pub text: String,
    /// What it is about. If a story has one event twice, a reader may take it to be about either.
    pub nodes: Vec<NodeId>,
}

/// An answer that is put with a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer<'a> {
    /// Its wording.
    pub text: &'a str,
    /// Its node; of several with the same words, the nearest.
    pub node: NodeId,
    /// Its structural distance, if the arc search comes to it.
    pub distance: Option<usize>,
}

impl Answer<'_> {
    /// Whether QUEST takes it for a good answer.
    pub fn is_good(&self) -> bool {
        self.distance.is_some()
    }
}

/// Which pairs to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Those of Riedl and Young's study: each intentional action of a plan, with each goal of a
    /// later step and each earlier event that initiates a goal.
    Study,
    /// Each node with each other that can be put as its answer.
    All,
}

impl Quest {
    /// The study's pairs where they apply, which is to why-questions about a plan.
    pub fn usual_selection(&self, category: Category) -> Selection {
        let is_planned = self.structure.nodes().iter().all(|node| node.source.is_some());
        if is_planned && category == Category::Why { Selection::Study } else { Selection::All }
    }

    /// The question about one node. A goal that has an outcome is asked about as that event.
    pub fn question(&self, category: Category, node: NodeId) -> Question {
        let outcome = self.structure.next(node, &[Move::Forward(ArcKind::Outcome)]).next();
        let text = self.wording(outcome.unwrap_or(node)).question(category).to_owned();
        Question { category, text, nodes: vec![node] }
    }

    /// The different questions, in the order of their nodes.
    pub fn questions(&self, category: Category, selection: Selection) -> Vec<Question> {
        let structure = &self.structure;
        let is_asked = |&node: &NodeId| match (structure[node].kind, selection) {
            (NodeKind::Event, Selection::All) => true,
            (NodeKind::Event, Selection::Study) => structure.is_intentional(node),
            (NodeKind::Goal, Selection::Study) => false,
            (NodeKind::Goal, Selection::All) => {
                category == Category::Why && !structure.has(node, Move::Forward(ArcKind::Outcome))
            }
        };
        let mut asked = IndexMap::<_, Vec<_>>::new();
        for node in structure.ids().filter(is_asked) {
            asked.entry(self.wording(node).question(category)).or_default().push(node);
        }
        let question = |(text, nodes): (&str, _)| Question { category, text: text.into(), nodes };
        asked.into_iter().map(question).collect()
    }

    /// The nodes that are legal answers.
    pub fn legal(&self, question: &Question) -> Distances {
        nearest(question.nodes.iter().flat_map(|&it| self.structure.search(question.category, it)))
    }

    /// The different answers that go with a question: the good ones, nearest first, then the poor.
    pub fn answers(&self, question: &Question, selection: Selection) -> Vec<Answer<'_>> {
        let (structure, category) = (&self.structure, question.category);
        let text = |node| self.wording(node).answer(category);
        let mut answers = IndexMap::new();
        for node in structure.ids().filter(|&it| category.takes(structure[it].kind)) {
            let mut asked = question.nodes.iter();
            if selection == Selection::All || asked.any(|&it| self.is_studied(it, node)) {
                answers.entry(text(node)).or_insert(Answer {
                    text: text(node),
                    node,
                    distance: None,
                });
            }
        }
        for (node, distance) in self.legal(question) {
            if let Some(answer) = answers.get_mut(text(node))
                && answer.distance.is_none_or(|known| distance < known)
            {
                (answer.node, answer.distance) = (node, Some(distance));
            }
        }
        for own in question.nodes.iter().flat_map(|&it| structure.action(it)) {
            answers.swap_remove(text(own));
        }
        let mut answers = Vec::from_iter(answers.into_values());
        answers.sort_by_key(|it| (it.distance.unwrap_or(usize::MAX), it.node));
        answers
    }

    fn is_studied(&self, asked: NodeId, answer: NodeId) -> bool {
        let step = |node: NodeId| self.structure[node].source.map(|it| it.step);
        match self.structure[answer].kind {
            NodeKind::Goal => step(answer) > step(asked),
            NodeKind::Event => {
                step(answer) < step(asked)
                    && self.structure.has(answer, Move::Forward(ArcKind::Initiate))
            }
        }
    }
}
