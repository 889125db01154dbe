; Fever strikes, and the patient's kin beg a healer for the remedy, whose herb is locked away.
(define (domain fever)
  (:requirements :adl :intentionality)
  (:types person thing place - object)
  (:predicates (at ?who - person ?place - place)
               (lies ?thing - thing ?place - place)
               (has ?who - person ?thing - thing)
               (road ?from - place ?to - place)
               (kin ?who - person ?patient - person)
               (healer ?who - person)
               (still ?place - place)
               (locked-up ?thing - thing ?place - place)
               (frees ?key - thing ?thing - thing)
               (yields ?herb - thing ?remedy - thing)
               (suits ?remedy - thing ?patient - person)
               (ill ?who - person)
               (recovered ?who - person))

  (:action travel
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (road ?from ?to) (not (ill ?who)))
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

  (:action fall-ill
    :parameters (?patient - person)
    :precondition (and (not (ill ?patient)) (not (recovered ?patient)))
    :effect (and (ill ?patient)
                 (forall (?who - person)
                   (when (kin ?who ?patient) (intends ?who (recovered ?patient))))))

  (:action beg
    :parameters (?who - person ?healer - person ?remedy - thing ?patient - person ?place - place)
    :precondition (and (healer ?healer) (at ?who ?place) (at ?healer ?place)
                       (kin ?who ?patient) (ill ?patient) (suits ?remedy ?patient))
    :effect (intends ?healer (has ?who ?remedy))
    :agents (?who))

  (:action unlock
    :parameters (?who - person ?key - thing ?thing - thing ?place - place)
    :precondition (and (at ?who ?place) (has ?who ?key)
                       (frees ?key ?thing) (locked-up ?thing ?place))
    :effect (and (lies ?thing ?place) (not (locked-up ?thing ?place)))
    :agents (?who))

  (:action brew
    :parameters (?healer - person ?herb - thing ?remedy - thing ?place - place)
    :precondition (and (healer ?healer) (at ?healer ?place) (still ?place)
                       (has ?healer ?herb) (yields ?herb ?remedy))
    :effect (and (has ?healer ?remedy) (not (has ?healer ?herb)))
    :agents (?healer))

  (:action nurse
    :parameters (?who - person ?patient - person ?remedy - thing ?place - place)
    :precondition (and (at ?who ?place) (at ?patient ?place) (ill ?patient)
                       (has ?who ?remedy) (suits ?remedy ?patient))
    :effect (and (recovered ?patient) (not (ill ?patient)) (not (has ?who ?remedy)))
    :agents (?who)))
