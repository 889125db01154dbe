; Hungry neighbours make bread. A sack takes two to carry, and what the mill and the oven yield
; depends on how they were left.
(define (domain harvest)
  (:requirements :adl :intentionality)
  (:types person sack place - object)
  (:predicates (at ?who - person ?place - place)
               (stands ?sack - sack ?place - place)
               (farmer ?who - person)
               (miller ?who - person)
               (field ?place - place)
               (mill ?place - place)
               (oven ?place - place)
               (turning ?mill - place)
               (hot ?oven - place)
               (empty ?sack - sack)
               (grain ?sack - sack)
               (flour ?sack - sack)
               (bread ?place - place)
               (stocked ?who - person)
               (hungry ?who - person)
               (fed ?who - person)
               (frozen ?field - place))

  (:action first-frost
    :parameters (?place - place)
    :precondition (and (field ?place) (not (frozen ?place)))
    :effect (and (frozen ?place)
                 (forall (?who - person)
                   (when (not (stocked ?who)) (and (hungry ?who) (intends ?who (fed ?who)))))))

  (:action walk
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (not (= ?from ?to)))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action reap
    :parameters (?who - person ?sack - sack ?place - place)
    :precondition (and (farmer ?who) (field ?place) (at ?who ?place)
                       (stands ?sack ?place) (empty ?sack))
    :effect (and (grain ?sack) (not (empty ?sack)))
    :agents (?who))

  (:action haul
    :parameters (?one - person ?other - person ?sack - sack ?from - place ?to - place)
    :precondition (and (not (= ?one ?other)) (not (= ?from ?to))
                       (at ?one ?from) (at ?other ?from) (stands ?sack ?from))
    :effect (and (at ?one ?to) (at ?other ?to) (stands ?sack ?to)
                 (not (at ?one ?from)) (not (at ?other ?from)) (not (stands ?sack ?from)))
    :agents (?one ?other))

  (:action work-sluice
    :parameters (?who - person ?place - place)
    :precondition (and (miller ?who) (mill ?place) (at ?who ?place))
    :effect (and (when (turning ?place) (not (turning ?place)))
                 (when (not (turning ?place)) (turning ?place)))
    :agents (?who))

  (:action fill-hopper
    :parameters (?who - person ?sack - sack ?place - place)
    :precondition (and (mill ?place) (at ?who ?place) (stands ?sack ?place) (grain ?sack))
    :effect (and (not (grain ?sack))
                 (when (turning ?place) (flour ?sack))
                 (when (not (turning ?place)) (empty ?sack)))
    :agents (?who))

  (:action stoke
    :parameters (?who - person ?place - place)
    :precondition (and (oven ?place) (at ?who ?place))
    :effect (hot ?place)
    :agents (?who))

  (:action bake
    :parameters (?who - person ?sack - sack ?place - place)
    :precondition (and (oven ?place) (at ?who ?place) (stands ?sack ?place) (flour ?sack))
    :effect (and (not (flour ?sack)) (empty ?sack) (when (hot ?place) (bread ?place)))
    :agents (?who))

  (:action sup
    :parameters (?host - person ?guest - person ?place - place)
    :precondition (and (not (= ?host ?guest)) (at ?host ?place) (at ?guest ?place) (bread ?place))
    :effect (and (not (bread ?place))
                 (forall (?who - person)
                   (when (and (at ?who ?place) (hungry ?who))
                     (and (fed ?who) (not (hungry ?who))))))
    :agents (?host ?guest)))
