(define (problem first-loaf)
  (:domain harvest)
  (:objects ploughman millwife orphan squire - person
            old-sack new-sack - sack
            cottage acre watermill bakehouse hall - place)
  (:init (at ploughman cottage) (farmer ploughman)
         (at millwife watermill) (miller millwife)
         (at orphan bakehouse)
         (at squire hall) (stocked squire)
         (field acre) (mill watermill) (oven bakehouse)
         (stands old-sack acre) (empty old-sack)
         (stands new-sack hall) (empty new-sack))
  (:goal (and (fed ploughman) (fed millwife) (fed orphan))))
