; A gale puts out the light that a ship needs. Axioms say which waters can be seen, and who has
; the means to make fire.
(define (domain lighthouse)
  (:requirements :adl :domain-axioms :intentionality)
  (:types person ship item place water - object
          fuel tinder - item)
  (:predicates (at ?who - person ?place - place)
               (path ?from - place ?to - place)
               (lies ?item - item ?place - place)
               (has ?who - person ?item - item)
               (ashore ?who - person)
               (tends ?who - person ?tower - place)
               (lit ?tower - place)
               (overlooks ?tower - place ?water - water)
               (visible ?water - water)
               (equipped ?who - person)
               (commands ?who - person ?ship - ship)
               (afloat ?ship - ship ?water - water)
               (channel ?from - water ?to - water)
               (quay ?water - water ?place - place)
               (moored ?ship - ship)
               (stormy))

  (:action gale
    :parameters (?tower - place)
    :precondition (and (lit ?tower) (not (stormy)))
    :effect (and (stormy) (not (lit ?tower))
                 (forall (?who - person)
                   (when (tends ?who ?tower) (intends ?who (lit ?tower))))
                 (forall (?who - person)
                   (when (not (ashore ?who)) (intends ?who (ashore ?who))))))

  (:action walk
    :parameters (?who - person ?from - place ?to - place)
    :precondition (and (at ?who ?from) (or (path ?from ?to) (path ?to ?from)))
    :effect (and (at ?who ?to) (not (at ?who ?from)))
    :agents (?who))

  (:action pick-up
    :parameters (?who - person ?item - item ?place - place)
    :precondition (and (at ?who ?place) (lies ?item ?place))
    :effect (and (has ?who ?item) (not (lies ?item ?place)))
    :agents (?who))

  (:action kindle
    :parameters (?who - person ?tower - place)
    :precondition (and (at ?who ?tower) (equipped ?who) (not (lit ?tower)))
    :effect (lit ?tower)
    :agents (?who))

  (:action sail
    :parameters (?who - person ?ship - ship ?from - water ?to - water)
    :precondition (and (commands ?who ?ship) (afloat ?ship ?from) (channel ?from ?to)
                       (visible ?to) (not (moored ?ship)))
    :effect (and (afloat ?ship ?to) (not (afloat ?ship ?from)))
    :agents (?who))

  (:action land
    :parameters (?who - person ?ship - ship ?water - water ?place - place)
    :precondition (and (commands ?who ?ship) (afloat ?ship ?water) (quay ?water ?place)
                       (not (moored ?ship)))
    :effect (and (moored ?ship) (ashore ?who) (at ?who ?place))
    :agents (?who))

  (:axiom
    :vars (?who - person)
    :context (and (not (equipped ?who))
                  (exists (?fuel - fuel) (has ?who ?fuel))
                  (exists (?tinder - tinder) (has ?who ?tinder)))
    :implies (equipped ?who))

  (:axiom
    :vars (?water - water ?tower - place)
    :context (and (not (visible ?water)) (overlooks ?tower ?water) (lit ?tower))
    :implies (visible ?water))

  (:axiom
    :vars (?water - water ?tower - place)
    :context (and (visible ?water) (overlooks ?tower ?water) (not (lit ?tower)))
    :implies (not (visible ?water))))
