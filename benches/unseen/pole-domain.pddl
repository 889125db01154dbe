; Two explorers race for the pole, and the winner brings the loser home. Only one flag can be the
; first, so every story holds a thwarted plan.
(define (domain pole)
  (:requirements :adl :intentionality)
  (:types explorer team place - object)
  (:predicates (at ?who - explorer ?place - place)
               (route ?from - place ?to - place)
               (copes ?team - team ?place - place)
               (exposed ?place - place)
               (base ?place - place)
               (southmost ?place - place)
               (tethered ?team - team ?place - place)
               (brought ?who - explorer ?team - team)
               (drives ?who - explorer ?team - team)
               (in-traces ?who - explorer)
               (frostbitten ?who - explorer)
               (found ?who - explorer ?other - explorer)
               (fixed ?who - explorer ?place - place)
               (flagged ?place - place)
               (first ?who - explorer))

  (:action harness
    :parameters (?who - explorer ?team - team ?place - place)
    :precondition (and (not (frostbitten ?who)) (at ?who ?place)
                       (brought ?who ?team) (tethered ?team ?place))
    :effect (and (drives ?who ?team) (not (tethered ?team ?place)) (not (in-traces ?who)))
    :agents (?who))

  (:action sledge
    :parameters (?who - explorer ?team - team ?from - place ?to - place)
    :precondition (and (not (frostbitten ?who)) (at ?who ?from) (route ?from ?to)
                       (drives ?who ?team) (copes ?team ?to))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action leave-team
    :parameters (?who - explorer ?team - team ?place - place)
    :precondition (and (at ?who ?place) (not (base ?place)) (drives ?who ?team))
    :effect (and (in-traces ?who) (tethered ?team ?place) (not (drives ?who ?team)))
    :agents (?who))

  (:action haul
    :parameters (?who - explorer ?from - place ?to - place)
    :precondition (and (not (frostbitten ?who)) (in-traces ?who) (at ?who ?from) (route ?from ?to))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action take-sights
    :parameters (?who - explorer ?place - place)
    :precondition (and (not (frostbitten ?who)) (at ?who ?place))
    :effect (fixed ?who ?place)
    :agents (?who))

  (:action plant-flag
    :parameters (?who - explorer ?place - place)
    :precondition (and (at ?who ?place) (southmost ?place) (fixed ?who ?place)
                       (not (flagged ?place)))
    :effect (and (first ?who) (flagged ?place))
    :agents (?who))

  (:action blizzard
    :parameters (?place - place)
    :precondition (exposed ?place)
    :effect (forall (?who - explorer)
              (when (and (at ?who ?place) (in-traces ?who)) (frostbitten ?who))))

  (:action come-upon
    :parameters (?who - explorer ?other - explorer ?place - place ?base - place)
    :precondition (and (not (frostbitten ?who)) (frostbitten ?other) (base ?base)
                       (at ?who ?place) (at ?other ?place))
    :effect (and (found ?who ?other) (intends ?who (at ?other ?base))))

  (:action carry
    :parameters (?who - explorer ?other - explorer ?team - team ?from - place ?to - place)
    :precondition (and (found ?who ?other) (at ?who ?from) (at ?other ?from) (route ?from ?to)
                       (drives ?who ?team) (copes ?team ?to))
    :effect (and (at ?who ?to) (not (at ?who ?from)) (at ?other ?to) (not (at ?other ?from)))
    :agents (?who)))
