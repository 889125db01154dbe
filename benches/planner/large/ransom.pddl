; Outlaws carry people off to their dens, and kin buy them back. Whoever is being led goes where
; the leader goes, and an outlaw takes any treasure.
(define (domain ransom)
  (:requirements :adl :intentionality)
  (:types person thing place - object)
  (:predicates (at ?who - person ?place - place)
               (lies ?thing - thing ?place - place)
               (has ?who - person ?thing - thing)
               (road ?from - place ?to - place)
               (treasure ?thing - thing)
               (den ?outlaw - person ?place - place)
               (home ?who - person ?place - place)
               (kin ?who - person ?other - person)
               (free ?who - person)
               (leads ?who - person ?other - person)
               (jailed ?who - person ?outlaw - person)
               (asked ?who - person ?captive - person)
               (paid ?outlaw - person)
               (ransomed ?who - person)
               (restored ?who - person))

  (:action travel
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (free ?who) (at ?who ?from) (road ?from ?to))
    :effect (and (at ?who ?to) (not (at ?who ?from))
                 (forall (?other - person)
                   (when (leads ?who ?other) (and (at ?other ?to) (not (at ?other ?from))))))
    :agents (?who))

  (:action take
    :parameters (?who - person ?thing - thing ?place - place)
    :precondition (and (free ?who) (at ?who ?place) (lies ?thing ?place))
    :effect (and (has ?who ?thing) (not (lies ?thing ?place)))
    :agents (?who))

  (:action give
    :parameters (?giver - person ?taker - person ?thing - thing ?place - place)
    :precondition (and (not (= ?giver ?taker))
                       (at ?giver ?place) (at ?taker ?place) (has ?giver ?thing))
    :effect (and (has ?taker ?thing) (not (has ?giver ?thing)))
    :agents (?giver))

  (:action seize
    :parameters (?outlaw - person ?who - person ?place - place ?den - place)
    :precondition (and (not (= ?outlaw ?who)) (den ?outlaw ?den) (free ?outlaw) (free ?who)
                       (at ?outlaw ?place) (at ?who ?place))
    :effect (and (leads ?outlaw ?who) (not (free ?who)))
    :agents (?outlaw))

  (:action lock-up
    :parameters (?outlaw - person ?who - person ?den - place)
    :precondition (and (den ?outlaw ?den) (at ?outlaw ?den) (leads ?outlaw ?who))
    :effect (and (jailed ?who ?outlaw) (not (leads ?outlaw ?who)))
    :agents (?outlaw))

  (:action demand
    :parameters (?outlaw - person ?who - person ?captive - person)
    :precondition (and (jailed ?captive ?outlaw) (kin ?who ?captive))
    :effect (and (asked ?who ?captive) (intends ?who (restored ?captive)))
    :agents (?outlaw))

  (:action pay
    :parameters (?who - person ?outlaw - person ?thing - thing ?captive - person ?den - place)
    :precondition (and (asked ?who ?captive) (jailed ?captive ?outlaw) (den ?outlaw ?den)
                       (at ?who ?den) (at ?outlaw ?den) (has ?who ?thing) (treasure ?thing))
    :effect (and (paid ?outlaw) (has ?outlaw ?thing) (not (has ?who ?thing))
                 (ransomed ?captive) (leads ?who ?captive) (not (jailed ?captive ?outlaw)))
    :agents (?who ?outlaw))

  (:action bring-home
    :parameters (?who - person ?captive - person ?home - place)
    :precondition (and (leads ?who ?captive) (ransomed ?captive)
                       (home ?captive ?home) (at ?who ?home))
    :effect (and (restored ?captive) (free ?captive) (not (leads ?who ?captive)))
    :agents (?who)))
