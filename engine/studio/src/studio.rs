//! What all requests share.

use std::sync::Arc;

use crate::{
    Config, Error,
    events::Events,
    folder::Folder,
    game::{Recent, Tables},
    limits,
    live::Live,
    store::Store,
    studies::Studies,
    training::School,
    writing::Asking,
};

pub type Shared = Arc<Studio>;

pub struct Studio {
    pub config: Arc<Config>,
    pub events: Events,
    pub live: Live,
    pub store: Store,
    pub studies: Studies,
    pub school: School,
    pub told: Recent,
    pub games: Tables,
    pub asking: Asking,
    /// Last, so that it is held until the database is closed.
    pub folder: Folder,
}

impl Studio {
    pub fn open(config: Config) -> Result<Self, Error> {
        let (config, events) = (Arc::new(config), Events::default());
        let folder = Folder::claim(config.data.clone())?;
        let store = Store::open(&folder.database()?)?;
        let live = Live::open(config.clone(), folder.models(), events.clone())?;
        Ok(Self {
            studies: Studies::open(&config, &live.edition(), &store)?,
            store,
            live,
            school: School::default(),
            told: Recent::default(),
            games: Tables::new(limits::GAMES, limits::IDLE_GAME),
            asking: Asking::default(),
            config,
            events,
            folder,
        })
    }
}
