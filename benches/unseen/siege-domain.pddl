; A general has a mine dug under a town's wall, the town floods it, and he settles for a truce.
; The ending leaves the wall whole, so every story holds his thwarted plan and his sapper's.
(define (domain siege)
  (:requirements :adl :intentionality :delegation)
  (:types person keg wall place - object)
  (:predicates (at ?who - person ?place - place)
               (open-to ?who - person ?place - place)
               (commands ?who - person ?sapper - person)
               (governs ?who - person)
               (works-sluice ?who - person ?place - place)
               (faces ?place - place ?wall - wall)
               (neutral ?place - place)
               (stored ?keg - keg ?place - place)
               (carries ?who - person ?keg - keg)
               (undermined ?wall - wall)
               (laid ?keg - keg ?wall - wall)
               (heard ?who - person ?wall - wall)
               (flooded ?wall - wall)
               (soaked ?keg - keg)
               (breached ?wall - wall)
               (conqueror ?who - person)
               (truce))

  (:action go
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (open-to ?who ?to) (not (= ?from ?to)))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action order-mine
    :parameters (?who - person ?sapper - person ?wall - wall ?place - place)
    :precondition (and (commands ?who ?sapper) (at ?who ?place) (at ?sapper ?place))
    :effect (and (intends ?sapper (breached ?wall)) (delegated ?who (breached ?wall) ?sapper))
    :agents (?who))

  (:action shoulder
    :parameters (?who - person ?keg - keg ?place - place)
    :precondition (and (at ?who ?place) (stored ?keg ?place))
    :effect (and (carries ?who ?keg) (not (stored ?keg ?place)))
    :agents (?who))

  (:action dig
    :parameters (?who - person ?wall - wall ?place - place)
    :precondition (and (at ?who ?place) (faces ?place ?wall) (not (undermined ?wall)))
    :effect (undermined ?wall)
    :agents (?who))

  (:action lay-charge
    :parameters (?who - person ?keg - keg ?wall - wall ?place - place)
    :precondition (and (at ?who ?place) (faces ?place ?wall) (carries ?who ?keg)
                       (undermined ?wall) (not (flooded ?wall)))
    :effect (and (laid ?keg ?wall) (not (carries ?who ?keg)))
    :agents (?who))

  (:action fire
    :parameters (?who - person ?keg - keg ?wall - wall ?place - place)
    :precondition (and (at ?who ?place) (faces ?place ?wall) (laid ?keg ?wall) (not (soaked ?keg)))
    :effect (and (breached ?wall) (not (laid ?keg ?wall)))
    :agents (?who))

  (:action storm
    :parameters (?who - person ?wall - wall ?place - place)
    :precondition (and (at ?who ?place) (faces ?place ?wall) (breached ?wall) (not (truce)))
    :effect (conqueror ?who)
    :agents (?who))

  (:action hear-picks
    :parameters (?who - person ?wall - wall)
    :precondition (and (governs ?who) (undermined ?wall))
    :effect (and (heard ?who ?wall) (intends ?who (flooded ?wall))))

  (:action rouse
    :parameters (?who - person ?other - person ?wall - wall ?place - place)
    :precondition (and (not (= ?who ?other)) (heard ?who ?wall) (at ?who ?place) (at ?other ?place))
    :effect (and (heard ?other ?wall) (intends ?other (flooded ?wall)))
    :agents (?who))

  (:action open-sluice
    :parameters (?keeper - person ?governor - person ?wall - wall ?place - place)
    :precondition (and (works-sluice ?keeper ?place) (governs ?governor) (heard ?keeper ?wall)
                       (at ?keeper ?place) (at ?governor ?place))
    :effect (and (flooded ?wall) (forall (?keg - keg) (when (laid ?keg ?wall) (soaked ?keg))))
    :agents (?keeper ?governor))

  (:action lose-heart
    :parameters (?who - person ?sapper - person ?keg - keg)
    :precondition (and (commands ?who ?sapper) (soaked ?keg))
    :effect (and (not (intends ?who (conqueror ?who))) (intends ?who (truce))))

  (:action parley
    :parameters (?who - person ?sapper - person ?governor - person ?place - place)
    :precondition (and (commands ?who ?sapper) (governs ?governor) (neutral ?place)
                       (at ?who ?place) (at ?governor ?place))
    :effect (truce)
    :agents (?who ?governor)))
