; A meteor holes a space station. What power is left feeds one machine at a time, and the repair
; and the rescue need three.
(define (domain orbit)
  (:requirements :adl :domain-axioms :intentionality)
  (:types person module machine suit - object)
  (:predicates (in ?who - person ?module - module)
               (outside ?who - person)
               (awake ?who - person)
               (engineer ?who - person)
               (medic ?who - person)
               (hatch ?from - module ?to - module)
               (switchboard ?module - module)
               (sunward ?module - module)
               (holed ?module - module)
               (airless ?module - module)
               (fitted ?machine - machine ?module - module)
               (powered ?machine - machine)
               (printer ?machine - machine)
               (airlock ?machine - machine)
               (pump ?machine - machine)
               (racked ?suit - suit ?module - module)
               (suited ?who - person)
               (has-patch ?who - person)
               (revived ?who - person))

  (:action meteor
    :parameters (?module - module ?victim - person ?engineer - person ?medic - person)
    :precondition (and (sunward ?module) (not (holed ?module)) (in ?victim ?module)
                       (engineer ?engineer) (medic ?medic))
    :effect (and (holed ?module) (airless ?module) (not (awake ?victim))
                 (intends ?engineer (and (not (holed ?module)) (not (outside ?engineer))))
                 (intends ?medic (revived ?victim))))

  (:action float
    :parameters (?who - person ?from - module ?to - module)
    :precondition (and (awake ?who) (in ?who ?from) (hatch ?from ?to) (not (airless ?to)))
    :effect (and (in ?who ?to) (not (in ?who ?from)))
    :agents (?who))

  (:action reroute
    :parameters (?who - person ?from - machine ?to - machine ?module - module)
    :precondition (and (awake ?who) (in ?who ?module) (switchboard ?module)
                       (powered ?from) (not (powered ?to)))
    :effect (and (powered ?to) (not (powered ?from)))
    :agents (?who))

  (:action print-patch
    :parameters (?who - person ?machine - machine ?module - module)
    :precondition (and (awake ?who) (in ?who ?module)
                       (printer ?machine) (fitted ?machine ?module) (powered ?machine))
    :effect (has-patch ?who)
    :agents (?who))

  (:action suit-up
    :parameters (?who - person ?suit - suit ?module - module)
    :precondition (and (awake ?who) (in ?who ?module) (racked ?suit ?module) (not (suited ?who)))
    :effect (and (suited ?who) (not (racked ?suit ?module)))
    :agents (?who))

  (:action go-out
    :parameters (?who - person ?machine - machine ?module - module)
    :precondition (and (awake ?who) (suited ?who) (in ?who ?module)
                       (airlock ?machine) (fitted ?machine ?module) (powered ?machine))
    :effect (and (outside ?who) (not (in ?who ?module)))
    :agents (?who))

  (:action weld
    :parameters (?who - person ?module - module)
    :precondition (and (engineer ?who) (outside ?who) (has-patch ?who) (holed ?module))
    :effect (and (not (holed ?module)) (not (has-patch ?who)))
    :agents (?who))

  (:action come-in
    :parameters (?who - person ?machine - machine ?module - module)
    :precondition (and (outside ?who)
                       (airlock ?machine) (fitted ?machine ?module) (powered ?machine))
    :effect (and (in ?who ?module) (not (outside ?who)))
    :agents (?who))

  (:action revive
    :parameters (?who - person ?victim - person ?module - module)
    :precondition (and (medic ?who) (awake ?who) (not (awake ?victim))
                       (in ?who ?module) (in ?victim ?module))
    :effect (and (awake ?victim) (revived ?victim))
    :agents (?who))

  (:axiom
    :vars (?machine - machine ?module - module)
    :context (and (pump ?machine) (powered ?machine) (airless ?module) (not (holed ?module)))
    :implies (not (airless ?module))))
