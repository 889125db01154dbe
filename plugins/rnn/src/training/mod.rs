//! The `train` request: survey the corpus, choose its tokens, encode it to disk, and run the steps.

mod census;
mod checkpoint;
mod feed;
mod habits;
mod recipe;
mod run;
mod setup;
mod stream;
mod survey;
mod validation;

use std::path::Path;

use feed::Feed;
use recipe::{Recipe, Size};
use run::Run;
use storyloom_sdk::{
    Host, Options, Result,
    network::{Cache, Description, Network},
};
use stream::Encoded;
use survey::Survey;

use crate::{
    files::{self, Tensors},
    model::{Origin, Settings},
    options::Training,
    text::{Codec, Vocabulary},
};

pub fn train(
    out: &Path,
    from: Option<&Path>,
    resume: bool,
    given: &Options,
    seed: u64,
    host: &dyn Host,
) -> Result<()> {
    let options: Training = given.parse()?;
    let resume = resume && files::has_model(out);
    let source = if resume { Some(out) } else { from };
    let earlier = source.map(files::load).transpose()?;
    let mut scheme = setup::scheme(&options, earlier.as_ref().map(|(codec, _)| &codec.scheme))?;
    match &earlier {
        Some((_, settings)) if resume => setup::same_options(&settings.origin.options, given)?,
        Some((_, settings)) => setup::same_shape(&settings.network, &options)?,
        None => {}
    }

    let (survey, usage) = Survey::take(earlier.is_none().then_some(scheme.unit), host)?;
    let origin = Origin {
        options: given.clone(),
        corpus: survey.hash.clone(),
        valid: survey.valid_hash.clone(),
    };
    let (mut codec, earlier) = match earlier {
        Some((codec, settings)) => (Codec { scheme, ..codec }, Some(settings)),
        None => {
            scheme.slots = setup::has_slots(&options, scheme.unit, &survey, &usage);
            (Codec { vocabulary: Vocabulary::new(scheme.unit), scheme, usage }, None)
        }
    };
    match &earlier {
        Some(earlier) if resume => setup::same_corpus(&earlier.origin, &origin)?,
        _ => census::learn_vocabulary(&mut codec, options.vocabulary, &survey, host)?,
    }

    let Encoded { stream, counts, valid } = Encoded::new(&codec, &survey, out, host)?;
    let size = Size::new(&codec.scheme, stream.len(), survey.is_formulaic);
    let vocabulary = counts.len();
    let description = match &earlier {
        Some(earlier) => Description { vocabulary, ..earlier.network.clone() },
        None => size.network(&options, vocabulary),
    };
    let recipe = Recipe::new(&options, size, &description, from.is_some(), seed);
    host.log(&setup::summary(&codec.scheme, &description, &recipe, size));

    let network = Network::create(host, description.clone(), Some(seed))?;
    let cache = earlier.as_ref().map_or_else(|| size.cache(), |earlier| earlier.cache);
    let cache = Cache { size: options.cache.unwrap_or(cache.size), ..cache };
    let formulaic = survey.is_formulaic && earlier.as_ref().is_none_or(|earlier| earlier.formulaic);
    let settings = Settings { network: description, cache, formulaic, origin };
    let feed = Feed::new(stream, &recipe, &codec.scheme, &counts);
    let mut run = Run::new(host, out, &network, (codec, settings), recipe, feed, valid);
    let begin = |run: &mut Run| {
        match source.zip(earlier) {
            Some((folder, _)) if resume => return run.resume(Tensors::open(folder)?),
            Some((folder, earlier)) => {
                setup::inherit(&network, &earlier.network, Tensors::open(folder)?, host)?;
            }
            None => setup::initialise(&network, &feed::expected(&counts), host)?,
        }
        run.train()
    };
    let ending = begin(&mut run);
    ending.and(network.free(host))
}
