//! `embed`: a model's state after each text, as a vector.

use storyloom_sdk::{Answer, Call, Request, RequestKind};
use storyloom_text::composed;

use crate::{Error, Generator, Observer, Params, Result, Stories, corpus, host::Job};

impl Generator {
    /// Hands over one vector for each text, in order, all of one length. An error from `each` stops
    /// the request, and is its result.
    pub fn embed(
        &self,
        texts: Vec<String>,
        params: &Params,
        observer: &dyn Observer,
        mut each: impl FnMut(Vec<f32>) -> Result<()> + Send,
    ) -> Result<()> {
        let job = Job::new(observer, params.time_limit);
        self.embed_batch(texts, params, &job, &mut None, |_, vector| each(vector))
    }

    /// The same for a corpus of any size, a batch at a time. `each` is also given the story's name.
    pub fn embed_stories(
        &self,
        stories: &Stories,
        params: &Params,
        observer: &dyn Observer,
        mut each: impl FnMut(&str, Vec<f32>) -> Result<()> + Send,
    ) -> Result<()> {
        let job = Job::new(observer, params.time_limit);
        let (mut reader, mut length) = (stories.read(), None);
        loop {
            let batch = corpus::batch(&mut reader)?;
            if batch.is_empty() {
                return length
                    .map(drop)
                    .ok_or_else(|| Error::input("there are no stories to embed"));
            }
            let (names, texts): (Vec<_>, _) =
                batch.into_iter().map(|it| (it.name, it.text)).unzip();
            self.embed_batch(texts, params, &job, &mut length, |i, vector| {
                each(&names[i], vector)
            })?;
        }
    }

    /// `length` is that of the request's vectors, once there has been one.
    fn embed_batch(
        &self,
        texts: Vec<String>,
        params: &Params,
        job: &Job,
        length: &mut Option<usize>,
        mut each: impl FnMut(usize, Vec<f32>) -> Result<()> + Send,
    ) -> Result<()> {
        let (asked, mut given) = (texts.len(), 0);
        let call = Call {
            options: self.options(RequestKind::Embed, params)?,
            request: Request::Embed { texts: texts.into_iter().map(composed).collect() },
            seed: params.seed,
        };
        self.call(&call, job, &mut |answer| {
            let vector = match answer {
                Answer::Embedding(vector) if given < asked => vector,
                _ => return Err(self.stray_answer()),
            };
            if *length.get_or_insert(vector.len()) != vector.len() {
                return Err(self.fault("it gave vectors of different lengths"));
            } else if !vector.iter().all(|value| value.is_finite()) {
                return Err(self.fault("it gave a vector that is not finite"));
            }
            given += 1;
            each(given - 1, vector)
        })?;
        if given != asked {
            return Err(self.fault(format!("it gave {given} vectors for {asked} texts")));
        }
        Ok(())
    }
}
