(define (problem marquis-of-carabas)
  (:domain boots)
  (:objects cat lad ogre king - creature
            rabbit partridge - game
            giant lion mouse - shape
            village warren cornfield castle palace - place)
  (:init (alive cat) (at cat village) (serves cat lad) (intends cat (titled lad))
         (alive lad) (at lad village) (has-coin lad)
         (alive ogre) (at ogre castle) (owns ogre castle)
         (vain ogre) (sorcerer ogre) (shaped ogre giant)
         (alive king) (at king palace) (royal king) (owns king palace)
         (cobbler village) (court palace) (small mouse)
         (runs rabbit warren) (runs partridge cornfield))
  (:goal (titled lad)))
