; An heir in debt poisons a drink, and the wrong person drinks it. The ending leaves his aunt
; alive, so every story holds a thwarted plan.
(define (domain inheritance)
  (:requirements :adl :intentionality)
  (:types person poison drink place - object)
  (:predicates (at ?who - person ?place - place)
               (alive ?who - person)
               (free ?who - person)
               (rich ?who - person)
               (heir ?who - person ?elder - person)
               (inspector ?who - person)
               (tippler ?who - person)
               (desperate ?who - person)
               (shelved ?poison - poison ?place - place)
               (has ?who - person ?poison - poison)
               (served ?drink - drink ?place - place)
               (laced ?drink - drink)
               (handled ?who - person ?drink - drink)
               (fatal ?drink - drink)
               (refreshed ?who - person)
               (suspects ?inspector - person ?who - person)
               (solved))

  (:action lose-at-cards
    :parameters (?who - person ?elder - person)
    :precondition (and (heir ?who ?elder) (alive ?who) (not (rich ?who)))
    :effect (and (desperate ?who) (intends ?who (rich ?who))))

  (:action grow-thirsty
    :parameters (?who - person)
    :precondition (and (alive ?who) (tippler ?who))
    :effect (and (not (refreshed ?who)) (intends ?who (refreshed ?who))))

  (:action go
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (alive ?who) (free ?who) (at ?who ?from) (not (= ?from ?to)))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action pocket
    :parameters (?who - person ?poison - poison ?place - place)
    :precondition (and (alive ?who) (free ?who) (at ?who ?place) (shelved ?poison ?place))
    :effect (and (has ?who ?poison) (not (shelved ?poison ?place)))
    :agents (?who))

  (:action lace
    :parameters (?who - person ?poison - poison ?drink - drink ?place - place)
    :precondition (and (alive ?who) (free ?who) (desperate ?who) (at ?who ?place)
                       (has ?who ?poison) (served ?drink ?place))
    :effect (and (laced ?drink) (handled ?who ?drink) (not (has ?who ?poison)))
    :agents (?who))

  (:action pour
    :parameters (?host - person ?guest - person ?drink - drink ?place - place)
    :precondition (and (alive ?host) (free ?host) (alive ?guest) (heir ?host ?guest)
                       (at ?host ?place) (at ?guest ?place) (served ?drink ?place))
    :effect (and (refreshed ?guest) (when (laced ?drink) (not (alive ?guest))))
    :agents (?host ?guest))

  (:action sip
    :parameters (?who - person ?drink - drink ?place - place)
    :precondition (and (alive ?who) (tippler ?who) (at ?who ?place) (served ?drink ?place))
    :effect (and (refreshed ?who)
                 (when (laced ?drink) (and (not (alive ?who)) (fatal ?drink)))
                 (forall (?officer - person)
                   (when (and (laced ?drink) (inspector ?officer)) (intends ?officer (solved)))))
    :agents (?who))

  (:action inherit
    :parameters (?who - person ?elder - person)
    :precondition (and (alive ?who) (free ?who) (heir ?who ?elder)
                       (rich ?elder) (not (alive ?elder)))
    :effect (and (rich ?who) (not (rich ?elder)))
    :agents (?who))

  (:action dust
    :parameters (?officer - person ?drink - drink ?place - place)
    :precondition (and (alive ?officer) (inspector ?officer) (at ?officer ?place)
                       (served ?drink ?place) (fatal ?drink))
    :effect (forall (?who - person) (when (handled ?who ?drink) (suspects ?officer ?who)))
    :agents (?officer))

  (:action arrest
    :parameters (?officer - person ?who - person ?place - place)
    :precondition (and (alive ?officer) (alive ?who) (at ?officer ?place) (at ?who ?place)
                       (suspects ?officer ?who))
    :effect (and (solved) (not (free ?who)))
    :agents (?officer)))
