(define (problem one-circuit)
  (:domain orbit)
  (:objects botanist mechanic doctor pilot - person
            hub greenhouse workshop dock sickbay - module
            lamps fabricator lock compressor - machine
            hardsuit - suit)
  (:init (awake botanist) (in botanist greenhouse)
         (awake mechanic) (in mechanic hub) (engineer mechanic)
         (awake doctor) (in doctor sickbay) (medic doctor)
         (awake pilot) (in pilot dock)
         (hatch hub greenhouse) (hatch greenhouse hub) (hatch hub workshop) (hatch workshop hub)
         (hatch hub dock) (hatch dock hub) (hatch hub sickbay) (hatch sickbay hub)
         (switchboard hub) (sunward greenhouse) (racked hardsuit dock)
         (fitted lamps greenhouse) (powered lamps)
         (fitted fabricator workshop) (printer fabricator)
         (fitted lock dock) (airlock lock)
         (fitted compressor hub) (pump compressor))
  (:goal (and (revived botanist) (not (outside mechanic)))))
