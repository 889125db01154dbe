; A gale unroofs the village, which has one axe, one carpenter and no tree to spare.
; Nobody can carry two heavy things.
(define (domain gale)
  (:requirements :adl :intentionality)
  (:types person thing place - object)
  (:predicates (at ?who - person ?place - place)
               (lies ?thing - thing ?place - place)
               (has ?who - person ?thing - thing)
               (road ?from - place ?to - place)
               (heavy ?thing - thing)
               (laden ?who - person)
               (axe ?thing - thing)
               (timber ?thing - thing)
               (grows ?thing - thing ?place - place)
               (carpenter ?who - person)
               (owns ?who - person ?house - place)
               (hired ?who - person ?house - place)
               (blown)
               (wrecked ?house - place)
               (rebuilt ?house - place))

  (:action travel
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (road ?from ?to))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action take
    :parameters (?who - person ?thing - thing ?place - place)
    :precondition (and (at ?who ?place) (lies ?thing ?place)
                       (or (not (heavy ?thing)) (not (laden ?who))))
    :effect (and (has ?who ?thing) (not (lies ?thing ?place))
                 (when (heavy ?thing) (laden ?who)))
    :agents (?who))

  (:action give
    :parameters (?giver - person ?taker - person ?thing - thing ?place - place)
    :precondition (and (not (= ?giver ?taker))
                       (at ?giver ?place) (at ?taker ?place) (has ?giver ?thing)
                       (or (not (heavy ?thing)) (not (laden ?taker))))
    :effect (and (has ?taker ?thing) (not (has ?giver ?thing))
                 (when (heavy ?thing) (and (laden ?taker) (not (laden ?giver)))))
    :agents (?giver))

  (:action drop
    :parameters (?who - person ?thing - thing ?place - place)
    :precondition (and (at ?who ?place) (has ?who ?thing))
    :effect (and (lies ?thing ?place) (not (has ?who ?thing))
                 (when (heavy ?thing) (not (laden ?who))))
    :agents (?who))

  (:action blow
    :parameters ()
    :precondition (not (blown))
    :effect (and (blown)
                 (forall (?who - person ?house - place)
                   (when (owns ?who ?house) (and (wrecked ?house) (intends ?who (rebuilt ?house)))))))

  (:action fell
    :parameters (?who - person ?axe - thing ?tree - thing ?place - place)
    :precondition (and (at ?who ?place) (has ?who ?axe) (axe ?axe) (grows ?tree ?place))
    :effect (and (lies ?tree ?place) (not (grows ?tree ?place)))
    :agents (?who))

  (:action hire
    :parameters (?who - person ?carpenter - person ?house - place ?place - place)
    :precondition (and (carpenter ?carpenter) (owns ?who ?house) (wrecked ?house)
                       (at ?who ?place) (at ?carpenter ?place))
    :effect (and (hired ?carpenter ?house) (intends ?carpenter (rebuilt ?house)))
    :agents (?who))

  (:action raise
    :parameters (?who - person ?carpenter - person ?beam - thing ?house - place)
    :precondition (and (hired ?carpenter ?house) (owns ?who ?house) (wrecked ?house)
                       (at ?who ?house) (at ?carpenter ?house) (has ?who ?beam) (timber ?beam))
    :effect (and (rebuilt ?house) (not (wrecked ?house))
                 (not (has ?who ?beam)) (not (laden ?who)))
    :agents (?who ?carpenter)))
