//! The index against plain references.

use std::{collections::BTreeMap, fs, path::Path};

use storyloom_sdk::corpus::Story;
use storyloom_text::mix;

use super::*;

/// Words with a Zipf-like spread, so that some are in most sentences and some in one.
fn word(lot: u64) -> String {
    format!("w{}", 3000f64.powf((mix(lot) % 10_000) as f64 / 10_000.0) as u32)
}

/// Later sentences are longer, so that segments differ in their mean length.
fn stories(count: u64) -> Vec<Story> {
    let story = |story: u64| {
        let sentence = |place: u64| {
            let lot = story << 20 | place << 10;
            let length = 1 + mix(lot) % (4 + 20 * story / count);
            Vec::from_iter((1..=length).map(|at| word(lot + at))).join(" ")
        };
        let paragraphs = vec![(0..1 + mix(story) % 12).map(sentence).collect()];
        Story { name: format!("story {story}"), paragraphs }
    };
    (0..count).map(story).collect()
}

fn write(path: &Path, stories: &[Story], capacity: usize) -> (PathBuf, u64) {
    let mut writer = Writer::with_capacity(path, capacity).unwrap();
    stories.iter().for_each(|story| writer.add(story).unwrap());
    (path.into(), writer.finish().unwrap())
}

fn brute_force(sentences: &[Vec<&str>], query: &BTreeMap<String, f32>) -> Vec<f64> {
    let all = sentences.len() as f64;
    let mean = sentences.iter().map(Vec::len).sum::<usize>() as f64 / all;
    let mut scores = vec![0.0; sentences.len()];
    for (word, &weight) in query {
        let holders = sentences.iter().filter(|words| words.contains(&&**word)).count() as f64;
        let idf = (1.0 + (all - holders + 0.5) / (holders + 0.5)).ln();
        for (score, words) in scores.iter_mut().zip(sentences) {
            let count = words.iter().filter(|other| *other == word).count() as f64;
            let norm = 1.2 * (0.25 + 0.75 * words.len() as f64 / mean);
            *score += f64::from(weight) * idf * count / (count + norm);
        }
    }
    scores
}

#[test]
fn a_search_gives_brute_forces_best_however_the_corpus_is_cut() {
    let (folder, stories) = (tempfile::tempdir().unwrap(), stories(11_000));
    let volume = |name, stories, capacity| write(&folder.path().join(name), stories, capacity);
    let whole = Index::open([volume("whole", &stories, 1 << 20)]).unwrap();
    let (early, late) = stories.split_at(3000);
    let cut = Index::open([volume("early", early, 900), volume("late", late, 20_000)]).unwrap();
    let texts = Vec::from_iter(stories.iter().flat_map(|story| &story.paragraphs[0]));
    let sentences = Vec::from_iter(texts.iter().map(|text| Vec::from_iter(text.split(' '))));
    for case in 0..36u64 {
        let weight = |lot| if case % 2 == 0 { 1.0 } else { 0.1 + (mix(lot) % 10) as f32 };
        let lots = (0..1 + case % 17).map(|at| !(case << 8 | at));
        let words = BTreeMap::from_iter(lots.map(|lot| (word(lot), weight(!lot))));
        let (limit, allowed) = ([1, 10, 300][case as usize % 3], |number: u64| number % 5 != 3);
        let scores = brute_force(&sentences, &words);
        let best = (0..).zip(&scores).filter(|&(number, &score)| allowed(number) && score > 0.0);
        let mut best = Vec::from_iter(best.map(|(_, &score)| score));
        best.sort_by(|a, b| b.total_cmp(a));
        best.truncate(limit);

        let query = whole.query(words.iter().map(|(word, &w)| (Term::new(word), w))).unwrap();
        let search = |index: &Index| index.search(&query, limit, case, |id| Ok(allowed(id.0)));
        let hits = search(&whole).unwrap();
        assert_eq!(hits, search(&cut).unwrap());
        assert_eq!(hits.len(), best.len());
        for (hit, best) in hits.iter().zip(best) {
            let number = hit.sentence.0 as usize;
            assert!((f64::from(hit.score) / best - 1.0).abs() < 1e-5, "case {case}");
            assert!((scores[number] / best - 1.0).abs() < 1e-5 && allowed(hit.sentence.0));
            assert_eq!(cut.score(&query, texts[number]), hit.score);
        }
    }
}

#[test]
fn a_passage_keeps_to_its_story_even_one_longer_than_a_segment() {
    let (folder, stories) = (tempfile::tempdir().unwrap(), stories(200));
    let index = Index::open([write(&folder.path().join("volume"), &stories, 9)]).unwrap();
    let mut id = SentenceId(0);
    for story in &stories {
        for chunk in story.paragraphs[0].chunks(9) {
            for sentence in chunk {
                let passage = index.passage(id, 99, 99).unwrap();
                assert!(passage.sentences().map(|(text, _)| text).eq(chunk));
                assert_eq!(passage.get(id), Some(&**sentence));
                assert_eq!(index.story_name(id).unwrap(), story.name);
                id = id + 1;
            }
        }
    }
    assert_eq!(index.sentences, id.0);
}

#[test]
fn a_changed_byte_gives_an_error_or_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, length) = write(&folder.path().join("volume"), &stories(60), 200);
    let read_all = |path: &Path| -> io::Result<String> {
        let index = Index::open([(path.into(), length)])?;
        let query = index.query((0..40).map(|lot| (Term::new(&word(lot)), 1.0)))?;
        let mut all = format!("{:?}", index.search(&query, 20, 0, |_| Ok(true))?);
        for story in 0..index.stories {
            let first = index.story(story)?.start;
            all += index.story_name(first)?;
            all += &index.passage(first, 0, 99)?.text;
        }
        Ok(all)
    };
    let (sound, bytes) = (read_all(&path).unwrap(), fs::read(&path).unwrap());
    let (copy, mut refused) = (folder.path().join("copy"), 0);
    for at in (0..bytes.len()).filter(|at| at % 53 == 0 || at + 200 > bytes.len()) {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        fs::write(&copy, changed).unwrap();
        match read_all(&copy) {
            Ok(read) => assert!(read == sound, "byte {at}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > bytes.len() / 100);
    fs::write(&copy, &bytes[..bytes.len() - 8]).unwrap();
    assert!(read_all(&copy).is_err());
}

/// Checksums stop chance damage, and say nothing of a file that another program wrote.
#[test]
fn a_sealed_segment_with_any_number_changed_gives_an_error_or_an_answer() {
    let folder = tempfile::tempdir().unwrap();
    let (path, length) = write(&folder.path().join("volume"), &stories(8), 200);
    let region = Region::all(&path, length).unwrap().remove(0);
    let sound: &[u32] = region.array(0, 0..region.len() / 4).unwrap();
    let read_all = |volume| -> io::Result<()> {
        let index = Index::open([volume])?;
        let query = index.query((0..40).map(|lot| (Term::new(&word(lot)), 1.0)))?;
        index.spread(Term::new("w1"))?;
        for Hit { sentence, .. } in index.search(&query, 20, 0, |_| Ok(true))? {
            index.passage(sentence, 9, 9)?.sentences().for_each(drop);
            index.story_name(sentence)?;
        }
        (0..index.stories.min(9)).try_for_each(|story| index.story(story).map(drop))
    };
    let mut outcomes = [0; 2];
    for at in 0..sound.len() {
        for number in [0, u32::MAX, mix(at as u64) as u32 % 300] {
            let (copy, mut changed) = (folder.path().join("copy"), sound.to_vec());
            changed[at] = number;
            let mut sealer = sealed::Sealer::create(&copy).unwrap();
            sealer.array(&changed).and_then(|_| sealer.seal()).unwrap();
            outcomes[usize::from(read_all((copy.clone(), sealer.finish().unwrap())).is_ok())] += 1;
            fs::remove_file(copy).unwrap();
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}
