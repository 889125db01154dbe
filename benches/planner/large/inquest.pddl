; A sleuth follows a chain of informants to a murderer. Each talks only once a lost keepsake is back,
; and knows where the next one's is hidden.
(define (domain inquest)
  (:requirements :adl :domain-axioms :intentionality)
  (:types person thing place - object)
  (:predicates (at ?who - person ?place - place)
               (lies ?thing - thing ?place - place)
               (has ?who - person ?thing - thing)
               (road ?from - place ?to - place)
               (sleuth ?who - person)
               (hates ?killer - person ?victim - person)
               (dead ?who - person)
               (hidden ?thing - thing ?place - place)
               (misses ?who - person ?thing - thing)
               (grateful ?who - person)
               (can-place ?informant - person ?thing - thing)
               (saw ?informant - person ?killer - person)
               (clutches ?victim - person ?thing - thing)
               (lead ?who - person ?thing - thing)
               (suspects ?who - person ?killer - person)
               (solved))

  (:action travel
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (road ?from ?to) (not (dead ?who)))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action take
    :parameters (?who - person ?thing - thing ?place - place)
    :precondition (and (at ?who ?place) (lies ?thing ?place) (not (dead ?who)))
    :effect (and (has ?who ?thing) (not (lies ?thing ?place)))
    :agents (?who))

  (:action give
    :parameters (?giver - person ?taker - person ?thing - thing ?place - place)
    :precondition (and (not (= ?giver ?taker)) (not (dead ?giver)) (not (dead ?taker))
                       (at ?giver ?place) (at ?taker ?place) (has ?giver ?thing))
    :effect (and (has ?taker ?thing) (not (has ?giver ?thing)))
    :agents (?giver))

  (:action murder
    :parameters (?killer - person ?victim - person ?place - place)
    :precondition (and (hates ?killer ?victim) (not (dead ?victim))
                       (at ?killer ?place) (at ?victim ?place))
    :effect (and (dead ?victim)
                 (forall (?who - person) (when (sleuth ?who) (intends ?who (solved)))))
    :agents (?killer))

  (:action examine
    :parameters (?who - person ?victim - person ?thing - thing ?place - place)
    :precondition (and (sleuth ?who) (dead ?victim) (clutches ?victim ?thing)
                       (at ?who ?place) (at ?victim ?place))
    :effect (lead ?who ?thing)
    :agents (?who))

  (:action search
    :parameters (?who - person ?thing - thing ?place - place)
    :precondition (and (at ?who ?place) (lead ?who ?thing) (hidden ?thing ?place))
    :effect (and (lies ?thing ?place) (not (hidden ?thing ?place)))
    :agents (?who))

  (:action question
    :parameters (?who - person ?informant - person ?place - place)
    :precondition (and (sleuth ?who) (grateful ?informant)
                       (at ?who ?place) (at ?informant ?place))
    :effect (and (forall (?thing - thing) (when (can-place ?informant ?thing) (lead ?who ?thing)))
                 (forall (?killer - person) (when (saw ?informant ?killer) (suspects ?who ?killer))))
    :agents (?who))

  (:action arrest
    :parameters (?who - person ?killer - person ?place - place)
    :precondition (and (suspects ?who ?killer) (at ?who ?place) (at ?killer ?place))
    :effect (solved)
    :agents (?who))

  (:axiom
    :vars (?who - person ?thing - thing)
    :context (and (misses ?who ?thing) (has ?who ?thing) (not (grateful ?who)))
    :implies (grateful ?who)))
