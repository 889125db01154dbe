//! `storyloom corpus`.

use std::path::PathBuf;

use storyloom_runtime::{Observer, Result, Settings};
use storyloom_text::{Lengths, MAX_SKETCHES, Sample, Shares, Survey};

use crate::{
    console::Console,
    flags::{self, Gathering, Reading},
};

/// How many characters of a sentence or a name are shown.
const WIDTH: usize = 200;

#[derive(clap::Args)]
pub struct Args {
    /// How many of the first stories to show
    #[arg(long, value_name = "N", default_value_t = 3)]
    show: usize,
    /// Write train.jsonl, valid.jsonl and test.jsonl into this folder, and describe those
    #[arg(long, value_name = "DIR")]
    split: Option<PathBuf>,
    /// The sizes of the three splits
    #[arg(long, value_name = "TRAIN,VALID,TEST", default_value = "90,5,5", requires = "split")]
    shares: Shares,
    /// The same seed gives the same splits [default: 0]
    #[arg(long, value_name = "N", requires = "split")]
    seed: Option<u64>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    gathering: Gathering,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let mut engine = flags::engine(Settings { seed: args.seed, ..args.reading.settings() })?;
    let mut corpus = args.gathering.corpus(&engine)?;
    if let Some(folder) = &args.split {
        let splits = corpus.split(args.shares, engine.params().seed, folder)?;
        for (file, stories) in &splits {
            console.log(&format!("wrote {}: stories {stories}", file.display()));
        }
        // What was written is UTF-8, whatever was read.
        engine.configure(Settings::default());
        corpus =
            engine.corpus(&Vec::from_iter(splits.iter().map(|it| &it.0)), &Default::default())?;
    }
    let survey = corpus.survey(args.show)?;
    if args.json {
        console.print_json(&survey);
    } else {
        console.print(&describe(&survey).join("\n"));
    }
    Ok(())
}

fn describe(survey: &Survey) -> Vec<String> {
    const OVERLAPS_SHOWN: usize = 20;
    let Survey { stories, paragraphs, sentences, words, duplicates, .. } = survey;
    let lengths = |what, Lengths { least, median, most }| {
        format!("words in a {what}: least {least}, median {median}, most {most}")
    };
    let mut lines = vec![
        format!("stories {stories}, sentences {sentences}, words {words}, paragraphs {paragraphs}"),
        lengths("story", survey.story_words),
        lengths("sentence", survey.sentence_words),
    ];
    lines.extend(duplicates.iter().take(OVERLAPS_SHOWN).map(|it| format!("duplicates: {it}")));
    if duplicates.len() > OVERLAPS_SHOWN {
        lines.push(format!(
            "duplicates: in {} more pairs of paths",
            duplicates.len() - OVERLAPS_SHOWN
        ));
    }
    if survey.duplicates_partial {
        lines.push(format!("duplicates: only {MAX_SKETCHES} stories were looked for"));
    }
    for (index, Sample { source, name, sentences, opening, ending }) in
        survey.first.iter().enumerate()
    {
        if index == 0 || survey.first[index - 1].source != *source {
            lines.extend([String::new(), shown(source)]);
        }
        lines.extend([String::new(), format!("  {}", shown(name))]);
        let numbered = (1..).zip(opening).chain(ending.iter().map(|it| (*sentences, it)));
        lines.extend(numbered.map(|(number, it)| format!("  {number:>5}  {}", shown(it))));
    }
    lines
}

/// A short form of the user's text, which cannot steer the terminal.
fn shown(text: &str) -> String {
    let visible = text.chars().take(WIDTH).map(|c| if c.is_control() { '\u{fffd}' } else { c });
    visible.chain(text.chars().nth(WIDTH).map(|_| '…')).collect()
}
