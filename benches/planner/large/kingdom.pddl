; Beasts raid the lords' lands. A lord cannot fight, but can give any order to a sworn knight.
(define (domain kingdom)
  (:requirements :adl :expression-variables :intentionality :delegation)
  (:types person beast thing place - object)
  (:predicates (at ?who - person ?place - place)
               (lies ?thing - thing ?place - place)
               (has ?who - person ?thing - thing)
               (road ?from - place ?to - place)
               (sworn ?knight - person ?lord - person)
               (knight ?who - person)
               (lair ?beast - beast ?place - place)
               (preys-on ?beast - beast ?lord - person)
               (bane ?weapon - thing ?beast - beast)
               (slain ?beast - beast))

  (:action travel
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (road ?from ?to))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action take
    :parameters (?who - person ?thing - thing ?place - place)
    :precondition (and (at ?who ?place) (lies ?thing ?place))
    :effect (and (has ?who ?thing) (not (lies ?thing ?place)))
    :agents (?who))

  (:action give
    :parameters (?giver - person ?taker - person ?thing - thing ?place - place)
    :precondition (and (not (= ?giver ?taker))
                       (at ?giver ?place) (at ?taker ?place) (has ?giver ?thing))
    :effect (and (has ?taker ?thing) (not (has ?giver ?thing)))
    :agents (?giver))

  (:action raid
    :parameters (?beast - beast ?lord - person)
    :precondition (and (preys-on ?beast ?lord) (not (slain ?beast)))
    :effect (intends ?lord (slain ?beast)))

  (:action order
    :parameters (?lord - person ?knight - person ?place - place ?task - expression)
    :precondition (and (sworn ?knight ?lord) (at ?lord ?place) (at ?knight ?place))
    :effect (and (intends ?knight ?task) (delegated ?lord ?task ?knight))
    :agents (?lord))

  (:action slay
    :parameters (?knight - person ?beast - beast ?weapon - thing ?place - place)
    :precondition (and (knight ?knight) (at ?knight ?place) (lair ?beast ?place)
                       (has ?knight ?weapon) (bane ?weapon ?beast) (not (slain ?beast)))
    :effect (slain ?beast)
    :agents (?knight)))
