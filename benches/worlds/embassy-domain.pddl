; A wish for peace passes down a chain of command, as a goal given in an argument, to someone who
; can ride out and treat.
(define (domain embassy)
  (:requirements :adl :expression-variables :intentionality :delegation)
  (:types person gift place - object
          courtier chief - person)
  (:predicates (at ?who - person ?place - place)
               (road ?from - place ?to - place)
               (lies ?gift - gift ?place - place)
               (has ?who - person ?gift - gift)
               (enthroned ?who - person)
               (serves ?servant - courtier ?master - courtier)
               (rival ?chief - chief ?ruler - courtier)
               (speaks-with ?who - courtier ?chief - chief)
               (prizes ?chief - chief ?gift - gift)
               (honoured ?chief - chief)
               (peace ?chief - chief))

  (:action skirmish
    :parameters (?chief - chief ?ruler - courtier)
    :precondition (and (rival ?chief ?ruler) (not (peace ?chief)))
    :effect (intends ?ruler (peace ?chief)))

  (:action instruct
    :parameters (?master - courtier ?servant - courtier ?place - place ?errand - expression)
    :precondition (and (serves ?servant ?master) (at ?master ?place) (at ?servant ?place))
    :effect (and (intends ?servant ?errand) (delegated ?master ?errand ?servant))
    :agents (?master))

  (:action ride
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (road ?from ?to) (not (enthroned ?who)))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action pack
    :parameters (?who - person ?gift - gift ?place - place)
    :precondition (and (at ?who ?place) (lies ?gift ?place))
    :effect (and (has ?who ?gift) (not (lies ?gift ?place)))
    :agents (?who))

  (:action present
    :parameters (?who - courtier ?chief - chief ?gift - gift ?place - place)
    :precondition (and (at ?who ?place) (at ?chief ?place) (has ?who ?gift)
                       (speaks-with ?who ?chief))
    :effect (and (has ?chief ?gift) (not (has ?who ?gift))
                 (when (prizes ?chief ?gift)
                   (and (honoured ?chief) (intends ?chief (peace ?chief)))))
    :agents (?who))

  (:action treat
    :parameters (?who - courtier ?chief - chief ?place - place)
    :precondition (and (at ?who ?place) (at ?chief ?place)
                       (speaks-with ?who ?chief) (honoured ?chief))
    :effect (peace ?chief)
    :agents (?who ?chief)))
