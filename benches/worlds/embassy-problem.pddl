(define (problem treaty)
  (:domain embassy)
  (:objects queen chancellor marshal envoy - courtier
            khan - chief
            falcon silk - gift
            palace college mews ford camp - place)
  (:init (at queen palace) (enthroned queen)
         (at chancellor palace) (serves chancellor queen)
         (at marshal palace) (serves marshal queen)
         (at envoy college) (serves envoy chancellor) (speaks-with envoy khan)
         (at khan camp) (enthroned khan) (rival khan queen) (prizes khan falcon)
         (lies falcon mews) (lies silk palace)
         (road palace college) (road college palace) (road palace mews) (road mews palace)
         (road palace ford) (road ford palace) (road ford camp) (road camp ford))
  (:goal (peace khan)))
