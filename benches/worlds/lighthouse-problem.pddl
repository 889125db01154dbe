(define (problem landfall)
  (:domain lighthouse)
  (:objects keeper netmaker captain - person
            petrel - ship
            oil driftwood - fuel
            flint - tinder
            twine - item
            tower dunes village smithy beach wharf - place
            offing narrows harbour - water)
  (:init (at keeper tower) (ashore keeper) (tends keeper tower)
         (at netmaker beach) (ashore netmaker) (intends netmaker (has netmaker twine))
         (commands captain petrel) (afloat petrel offing)
         (path tower dunes) (path dunes village) (path dunes beach)
         (path village smithy) (path village wharf) (path beach wharf)
         (channel offing narrows) (channel narrows offing)
         (channel narrows harbour) (channel harbour narrows) (quay harbour wharf)
         (lit tower) (overlooks tower narrows) (overlooks tower harbour)
         (visible narrows) (visible harbour)
         (lies oil wharf) (lies driftwood beach) (lies flint smithy) (lies twine village))
  (:goal (moored petrel)))
