(define (problem wet-powder)
  (:domain siege)
  (:objects general sapper mayor miller - person
            powder - keg
            north-wall east-wall - wall
            camp magazine trench orchard bridge hall mill - place)
  (:init (at general camp) (commands general sapper) (intends general (conqueror general))
         (open-to general camp) (open-to general trench) (open-to general orchard)
         (open-to general bridge)
         (at sapper camp) (open-to sapper camp) (open-to sapper magazine)
         (open-to sapper trench) (open-to sapper orchard)
         (at mayor hall) (governs mayor) (intends mayor (truce))
         (open-to mayor hall) (open-to mayor mill) (open-to mayor bridge)
         (at miller mill) (works-sluice miller mill) (open-to miller hall) (open-to miller mill)
         (stored powder magazine) (neutral bridge)
         (faces trench north-wall) (faces orchard east-wall))
  (:goal (and (truce) (not (breached north-wall)) (not (breached east-wall)))))
