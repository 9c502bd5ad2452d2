;; Clojure compiles each form to classes: persistent collections, laziness, protocols, macros, transactions and threads.
(require '[clojure.string :as string])
(def size (parse-long (first *command-line-args*)))

(defn prime? [n] (not-any? #(zero? (rem n %)) (take-while #(<= (* % %) n) (iterate inc 2))))
(println "primes" (transduce (comp (filter prime?) (map #(* % %))) + (range 2 (* 40 size))))
(println "digits" (into (sorted-map) (frequencies (str (reduce *' (range 1 (* 3 size)))))))

(defprotocol Shape (area [shape]))
(defrecord Square [side] Shape (area [_] (* side side)))
(deftype Triangle [base height] Shape (area [_] (/ (* base height) 2)))
(println "area" (reduce + (map area (mapcat (fn [n] [(->Square n) (Triangle. n 3)]) (range (* 20 size))))))

(defmulti derivative (fn [form] (if (seq? form) (first form) (class form))))
(defmethod derivative Long [_] 0)
(defmethod derivative clojure.lang.Symbol [_] 1)
(defmethod derivative '+ [[_ a b]] (list '+ (derivative a) (derivative b)))
(defmethod derivative '* [[_ a b]] (list '+ (list '* a (derivative b)) (list '* (derivative a) b)))
(defmacro derived [form] `(fn [~'x] ~(derivative form)))
(println "derivative" (map (derived (* (+ x 3) (* x x))) (range 6)))

(def accounts (vec (repeatedly 4 #(ref 100))))
(run! deref (doall (for [worker (range 4)]
                     (future (dotimes [turn size]
                               (dosync (alter (accounts worker) - turn) (alter (accounts (mod turn 4)) + turn)))))))
(println "accounts" (map deref accounts))

(println "proxy" (str (proxy [Object] [] (toString [] (string/join "-" (map string/upper-case ["a" "b"]))))))
(println "error" (try (nth [1] 2) (catch IndexOutOfBoundsException error (class error))))
(shutdown-agents)
