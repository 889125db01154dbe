(define (problem wrong-glass)
  (:domain inheritance)
  (:objects aunt nephew butler sergeant - person
            arsenic - poison
            sherry - drink
            parlour pantry club pharmacy station - place)
  (:init (alive aunt) (free aunt) (at aunt parlour) (rich aunt) (intends aunt (refreshed aunt))
         (alive nephew) (free nephew) (at nephew club) (heir nephew aunt)
         (alive butler) (free butler) (at butler pantry) (tippler butler)
         (alive sergeant) (free sergeant) (at sergeant station) (inspector sergeant)
         (shelved arsenic pharmacy) (served sherry parlour))
  (:goal (and (alive aunt) (not (alive butler)) (not (free nephew)))))
