//! Typed indices into a world's lists.

use serde::{Deserialize, Serialize};

use crate::{Action, Kind, Number, Predicate, Thing, World};

macro_rules! id {
    ($name:ident, $item:ident, $list:ident) => {
        #[doc = concat!("A position in [`World::", stringify!($list), "`].")]
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        pub struct $name(pub usize);

        impl std::ops::Index<$name> for World {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self.$list[id.0]
            }
        }
    };
}

id!(KindId, Kind, kinds);
id!(ThingId, Thing, things);
id!(PredicateId, Predicate, predicates);
id!(NumberId, Number, numbers);
id!(ActionId, Action, actions);
