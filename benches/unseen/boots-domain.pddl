; Puss in Boots. The cat has nothing of his own, and makes his master's fortune by giving other
; people reasons to act.
(define (domain boots)
  (:requirements :adl :intentionality :delegation)
  (:types creature game shape place - object)
  (:predicates (at ?who - creature ?place - place)
               (alive ?who - creature)
               (serves ?cat - creature ?master - creature)
               (has-coin ?who - creature)
               (booted ?who - creature)
               (cobbler ?place - place)
               (runs ?game - game ?place - place)
               (bagged ?who - creature ?game - game)
               (vain ?who - creature)
               (sorcerer ?who - creature)
               (shaped ?who - creature ?shape - shape)
               (small ?shape - shape)
               (owns ?who - creature ?place - place)
               (vacant ?place - place)
               (royal ?who - creature)
               (court ?place - place)
               (favours ?king - creature ?who - creature)
               (titled ?who - creature))

  (:action go
    :parameters (?who - creature ?from - place ?to - place)
    :precondition (and (alive ?who) (at ?who ?from) (not (= ?from ?to)))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action wheedle
    :parameters (?cat - creature ?master - creature ?place - place)
    :precondition (and (serves ?cat ?master) (at ?cat ?place) (at ?master ?place))
    :effect (and (intends ?master (booted ?cat)) (delegated ?cat (booted ?cat) ?master))
    :agents (?cat))

  (:action buy-boots
    :parameters (?who - creature ?cat - creature ?place - place)
    :precondition (and (has-coin ?who) (cobbler ?place) (at ?who ?place) (at ?cat ?place))
    :effect (and (booted ?cat) (not (has-coin ?who)))
    :agents (?who))

  (:action snare
    :parameters (?who - creature ?game - game ?place - place)
    :precondition (and (booted ?who) (at ?who ?place) (runs ?game ?place))
    :effect (and (bagged ?who ?game) (not (runs ?game ?place)))
    :agents (?who))

  (:action dare
    :parameters (?who - creature ?other - creature ?shape - shape ?place - place)
    :precondition (and (booted ?who) (vain ?other) (at ?who ?place) (at ?other ?place))
    :effect (and (intends ?other (shaped ?other ?shape))
                 (delegated ?who (shaped ?other ?shape) ?other))
    :agents (?who))

  (:action transform
    :parameters (?who - creature ?from - shape ?to - shape)
    :precondition (and (alive ?who) (sorcerer ?who) (shaped ?who ?from) (not (= ?from ?to)))
    :effect (and (shaped ?who ?to) (not (shaped ?who ?from)))
    :agents (?who))

  (:action pounce
    :parameters (?who - creature ?prey - creature ?shape - shape ?place - place)
    :precondition (and (not (= ?who ?prey)) (at ?who ?place) (at ?prey ?place)
                       (shaped ?prey ?shape) (small ?shape))
    :effect (and (not (alive ?prey)) (not (at ?prey ?place))
                 (forall (?estate - place)
                   (when (owns ?prey ?estate) (and (vacant ?estate) (not (owns ?prey ?estate))))))
    :agents (?who))

  (:action claim
    :parameters (?cat - creature ?master - creature ?estate - place)
    :precondition (and (serves ?cat ?master) (at ?cat ?estate) (vacant ?estate))
    :effect (and (owns ?master ?estate) (not (vacant ?estate)))
    :agents (?cat))

  (:action present
    :parameters (?cat - creature ?game - game ?king - creature ?master - creature ?place - place)
    :precondition (and (serves ?cat ?master) (bagged ?cat ?game) (royal ?king)
                       (at ?cat ?place) (at ?king ?place))
    :effect (and (favours ?king ?master) (not (bagged ?cat ?game))
                 (intends ?king (titled ?master)))
    :agents (?cat))

  (:action summon
    :parameters (?king - creature ?who - creature ?place - place)
    :precondition (and (royal ?king) (court ?place) (at ?king ?place) (alive ?who))
    :effect (and (intends ?who (at ?who ?place)) (delegated ?king (at ?who ?place) ?who))
    :agents (?king))

  (:action ennoble
    :parameters (?king - creature ?who - creature ?sponsor - creature ?estate - place
                 ?place - place)
    :precondition (and (favours ?king ?who) (owns ?who ?estate) (serves ?sponsor ?who)
                       (court ?place) (at ?king ?place) (at ?who ?place) (at ?sponsor ?place))
    :effect (titled ?who)
    :agents (?king ?sponsor)))
