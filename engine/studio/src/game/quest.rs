//! A told story's QUEST structure, its questions, and the answers to one of them.

use axum::{Json, extract::State};
use serde::Deserialize;
use serde_json::{Value, json};
use storyloom_quest::{Category, Miss, NodeId, Quest, Question, Selection};
use storyloom_runtime::quest_of;

use super::Telling;
use crate::{
    reply::{Refusal, Result, Sent, blocking},
    studio::Shared,
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Asking {
    tell: Telling,
    story: usize,
    ask: Option<String>,
    node: Option<u32>,
    question: Option<String>,
}

pub async fn answer(
    State(studio): State<Shared>,
    Sent(asking): Sent<Asking>,
) -> Result<Json<Value>> {
    let Asking { tell, story, ask, node, question } = asking;
    let kind = ask.map_or(Ok(Category::Why), |it| it.parse()).map_err(Refusal::invalid)?;
    let told = tell.recall(&studio, &studio.live.edition()).await?;
    blocking(move || {
        let (_, plan, world) = told.planned(story)?;
        let quest = quest_of(world, plan);
        let asked = match (node, question) {
            (Some(_), Some(_)) => return Err(Refusal::invalid("send `node` or `question`")),
            (Some(number), None) => {
                let node = quest.structure().numbered(number);
                Some(quest.question(kind, node.ok_or_else(|| Refusal::not_found("node"))?))
            }
            (None, typed) => typed.map(|it| quest.find(&it).map_err(missed)).transpose()?,
        };
        Ok(Json(record(&quest, kind, asked.as_ref())))
    })
    .await
}

fn missed(miss: Miss) -> Refusal {
    let (cause, offered) = match miss {
        Miss::Ambiguous(all) => ("that fits several questions, such as:", all),
        Miss::Unknown(near) => ("this story has no such question; the nearest are:", near),
    };
    let lines = offered.iter().take(3).map(|it| format!("\n{}", it.text));
    Refusal::invalid(format!("{cause}{}", String::from_iter(lines)))
}

fn record(quest: &Quest, kind: Category, asked: Option<&Question>) -> Value {
    let structure = quest.structure();
    let number = |node: NodeId| structure[node].number;
    let question = |it: &Question| json!({ "text": it.text, "node": number(it.nodes[0]) });
    let nodes = structure.ids().zip(structure.nodes()).map(|(id, node)| {
        let (text, step) = (&quest.wording(id).statement, node.source.map(|it| it.step));
        json!({ "node": node.number, "kind": node.kind.name(), "text": text, "step": step })
    });
    let arcs = structure.arcs().iter().map(
        |arc| json!({ "from": number(arc.from), "to": number(arc.to), "kind": arc.kind.name() }),
    );
    let answers = asked.iter().flat_map(|it| quest.answers(it, Selection::All)).map(|it| {
        json!({ "text": it.text, "node": number(it.node), "good": it.is_good(), "distance": it.distance })
    });
    json!({
        "nodes": Vec::from_iter(nodes),
        "arcs": Vec::from_iter(arcs),
        "questions": Vec::from_iter(quest.questions(kind, Selection::All).iter().map(question)),
        "question": asked.map(question),
        "answers": Vec::from_iter(answers),
        "drawing": quest.drawing(asked),
    })
}
