; A smuggler lands a cargo to sell, and the customs seize it first. The ending leaves him unpaid,
; so every story holds a thwarted plan.
(define (domain smugglers)
  (:requirements :adl :intentionality)
  (:types person cargo place - object)
  (:predicates (at ?who - person ?place - place)
               (lane ?from - place ?to - place)
               (crossing ?from - place ?to - place)
               (watched ?place - place)
               (boatman ?who - person)
               (officer ?who - person)
               (magistrate ?who - person)
               (stowed ?cargo - cargo ?place - place)
               (has ?who - person ?cargo - cargo)
               (moneyed ?who - person)
               (paid ?who - person)
               (reported ?cargo - cargo)
               (warrant ?officer - person ?cargo - cargo)
               (impounded ?cargo - cargo))

  (:action walk
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (lane ?from ?to))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action row
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (boatman ?who) (at ?who ?from) (crossing ?from ?to))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action load
    :parameters (?who - person ?cargo - cargo ?place - place)
    :precondition (and (at ?who ?place) (stowed ?cargo ?place))
    :effect (and (has ?who ?cargo) (not (stowed ?cargo ?place)))
    :agents (?who))

  (:action sell
    :parameters (?seller - person ?buyer - person ?cargo - cargo ?place - place)
    :precondition (and (not (= ?seller ?buyer)) (at ?seller ?place) (at ?buyer ?place)
                       (has ?seller ?cargo) (moneyed ?buyer))
    :effect (and (paid ?seller) (has ?buyer ?cargo) (not (has ?seller ?cargo)))
    :agents (?seller ?buyer))

  (:action be-sighted
    :parameters (?who - person ?cargo - cargo ?place - place)
    :precondition (and (at ?who ?place) (watched ?place) (has ?who ?cargo))
    :effect (and (reported ?cargo)
                 (forall (?officer - person)
                   (when (officer ?officer) (intends ?officer (impounded ?cargo))))))

  (:action petition
    :parameters (?officer - person ?judge - person ?cargo - cargo ?place - place)
    :precondition (and (officer ?officer) (magistrate ?judge) (reported ?cargo)
                       (at ?officer ?place) (at ?judge ?place))
    :effect (intends ?judge (warrant ?officer ?cargo))
    :agents (?officer))

  (:action sign
    :parameters (?judge - person ?officer - person ?cargo - cargo ?place - place)
    :precondition (and (magistrate ?judge) (officer ?officer)
                       (at ?judge ?place) (at ?officer ?place))
    :effect (warrant ?officer ?cargo)
    :agents (?judge))

  (:action seize
    :parameters (?officer - person ?who - person ?cargo - cargo ?place - place)
    :precondition (and (warrant ?officer ?cargo) (has ?who ?cargo)
                       (at ?officer ?place) (at ?who ?place))
    :effect (and (impounded ?cargo) (not (has ?who ?cargo)))
    :agents (?officer)))
