; A suitor must show the token that the beloved fancies. Its owner parts with it only by a trade
; that suits both, or to a rogue. Anyone can go straight to any place.
(define (domain courtship)
  (:requirements :adl :intentionality)
  (:types person thing place - object)
  (:predicates (at ?who - person ?place - place)
               (lies ?thing - thing ?place - place)
               (has ?who - person ?thing - thing)
               (temple ?place - place)
               (rogue ?who - person)
               (admires ?suitor - person ?beloved - person)
               (fancies ?who - person ?token - thing)
               (betrothed ?suitor - person ?beloved - person)
               (married ?who - person)
               (couple ?suitor - person ?beloved - person))

  (:action travel
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (not (= ?from ?to)))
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

  (:action steal
    :parameters (?thief - person ?victim - person ?thing - thing ?place - place)
    :precondition (and (rogue ?thief) (not (= ?thief ?victim))
                       (at ?thief ?place) (at ?victim ?place) (has ?victim ?thing))
    :effect (and (has ?thief ?thing) (not (has ?victim ?thing))
                 (intends ?victim (has ?victim ?thing)))
    :agents (?thief))

  (:action trade
    :parameters (?buyer - person ?price - thing ?seller - person ?ware - thing ?place - place)
    :precondition (and (not (= ?buyer ?seller)) (at ?buyer ?place) (at ?seller ?place)
                       (has ?buyer ?price) (has ?seller ?ware))
    :effect (and (has ?buyer ?ware) (not (has ?seller ?ware))
                 (has ?seller ?price) (not (has ?buyer ?price)))
    :agents (?buyer ?seller))

  (:action fall-in-love
    :parameters (?suitor - person ?beloved - person)
    :precondition (and (admires ?suitor ?beloved) (not (married ?suitor)))
    :effect (intends ?suitor (couple ?suitor ?beloved)))

  (:action woo
    :parameters (?suitor - person ?beloved - person ?token - thing ?place - place)
    :precondition (and (admires ?suitor ?beloved) (at ?suitor ?place) (at ?beloved ?place)
                       (has ?suitor ?token) (fancies ?beloved ?token))
    :effect (and (betrothed ?suitor ?beloved) (intends ?beloved (couple ?suitor ?beloved)))
    :agents (?suitor))

  (:action wed
    :parameters (?suitor - person ?beloved - person ?place - place)
    :precondition (and (temple ?place) (at ?suitor ?place) (at ?beloved ?place)
                       (betrothed ?suitor ?beloved)
                       (not (married ?suitor)) (not (married ?beloved)))
    :effect (and (couple ?suitor ?beloved) (married ?suitor) (married ?beloved))
    :agents (?suitor ?beloved)))
