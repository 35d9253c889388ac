<?xml version="1.0" encoding="UTF-8"?>
<mapping format="1" name="sales_warehouse" description="A nightly load of sales, built in PowerCenter's style. The second tutorial takes it over.">
  <parameter name="DB" type="string">sqlite:out/warehouse.db</parameter>
  <parameter name="Gross" type="expression">quantity * price</parameter>
  <parameter name="Large" type="decimal">400</parameter>
  <source name="web_orders" file="web_orders.csv">
    <port name="order_id" type="integer"/>
    <port name="day" type="date"/>
    <port name="customer_id" type="integer"/>
    <port name="sku" type="string"/>
    <port name="quantity" type="integer"/>
    <port name="price" type="decimal"/>
    <port name="currency" type="string"/>
    <port name="store" type="string"/>
  </source>
  <source name="shop_orders" file="shop_orders.csv">
    <port name="order_id" type="integer"/>
    <port name="day" type="date"/>
    <port name="customer_id" type="integer"/>
    <port name="sku" type="string"/>
    <port name="quantity" type="integer"/>
    <port name="price" type="decimal"/>
    <port name="currency" type="string"/>
    <port name="store" type="string"/>
  </source>
  <expression name="exp_web">
    <input from="web_orders">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
    </input>
    <output name="channel">'web'</output>
  </expression>
  <expression name="exp_shop">
    <input from="shop_orders">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
    </input>
    <output name="channel">'shop'</output>
  </expression>
  <union name="uni_orders">
    <input group="web" from="exp_web">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
      <port name="channel"/>
    </input>
    <input group="shop" from="exp_shop">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
      <port name="channel"/>
    </input>
  </union>
  <filter name="fil_real" description="Customer 0 places the test orders.">
    <input from="uni_orders">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
      <port name="channel"/>
    </input>
    <condition>customer_id != 0</condition>
  </filter>
  <expression name="exp_clean">
    <input from="fil_real">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="raw_sku" from="sku" pass="false"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
      <port name="channel"/>
    </input>
    <output name="sku">UPPER(raw_sku)</output>
  </expression>
  <source name="customers" file="customers.csv">
    <port name="customer_id" type="integer"/>
    <port name="name" type="string"/>
    <port name="country" type="string"/>
  </source>
  <expression name="exp_customer">
    <input from="customers">
      <port name="customer_id"/>
      <port name="name" pass="false"/>
      <port name="country"/>
    </input>
    <output name="customer">INITCAP(RTRIM(name))</output>
  </expression>
  <lookup name="lkp_customer">
    <input from="exp_clean">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
      <port name="channel"/>
    </input>
    <input group="table" from="exp_customer">
      <port name="known_id" from="customer_id" pass="false"/>
      <port name="customer"/>
      <port name="country"/>
    </input>
    <condition>known_id = customer_id</condition>
  </lookup>
  <source name="products" file="products.csv">
    <port name="sku" type="string"/>
    <port name="product" type="string"/>
    <port name="category" type="string"/>
  </source>
  <lookup name="lkp_product">
    <input from="lkp_customer">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
      <port name="channel"/>
      <port name="customer"/>
      <port name="country"/>
    </input>
    <input group="table" from="products">
      <port name="known_sku" from="sku" pass="false"/>
      <port name="product"/>
      <port name="category"/>
    </input>
    <condition>known_sku = sku</condition>
  </lookup>
  <source name="returns" file="returns.csv">
    <port name="order_id" type="integer"/>
    <port name="quantity" type="integer"/>
  </source>
  <aggregator name="agg_returns" group-by="order_id">
    <input from="returns">
      <port name="order_id"/>
      <port name="quantity" pass="false"/>
    </input>
    <output name="returned" type="integer">SUM(quantity)</output>
  </aggregator>
  <joiner name="jnr_returns" type="master-outer">
    <input group="master" from="agg_returns">
      <port name="returned_id" from="order_id" pass="false"/>
      <port name="returned"/>
    </input>
    <input group="detail" from="lkp_product">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
      <port name="channel"/>
      <port name="customer"/>
      <port name="country"/>
      <port name="product"/>
      <port name="category"/>
    </input>
    <condition>returned_id = order_id</condition>
  </joiner>
  <expression name="exp_kept">
    <input from="jnr_returns">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="ordered" from="quantity" pass="false"/>
      <port name="price"/>
      <port name="currency"/>
      <port name="store"/>
      <port name="channel"/>
      <port name="customer"/>
      <port name="country"/>
      <port name="product"/>
      <port name="category"/>
      <port name="returned" pass="false"/>
    </input>
    <output name="quantity" type="integer">ordered - IIF(ISNULL(returned), 0, returned)</output>
  </expression>
  <source name="rates" file="rates.csv">
    <port name="currency" type="string"/>
    <port name="to_eur" type="decimal"/>
  </source>
  <lookup name="lkp_rate" return="to_eur">
    <input group="table" from="rates">
      <port name="currency"/>
      <port name="to_eur"/>
    </input>
    <argument name="wanted" type="string"/>
    <condition>currency = wanted</condition>
  </lookup>
  <expression name="exp_amount">
    <input from="exp_kept">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="price" pass="false"/>
      <port name="currency" pass="false"/>
      <port name="store"/>
      <port name="channel"/>
      <port name="customer"/>
      <port name="country"/>
      <port name="product"/>
      <port name="category"/>
    </input>
    <output name="amount" type="decimal" scale="2">ROUND($$Gross * :LKP.lkp_rate(currency), 2)</output>
  </expression>
  <router name="rtr_sales">
    <input from="exp_amount">
      <port name="order_id"/>
      <port name="day"/>
      <port name="customer_id"/>
      <port name="sku"/>
      <port name="quantity"/>
      <port name="store"/>
      <port name="channel"/>
      <port name="customer"/>
      <port name="country"/>
      <port name="product"/>
      <port name="category"/>
      <port name="amount"/>
    </input>
    <group name="known">
      <condition>NOT ISNULL(customer)</condition>
    </group>
  </router>
  <sequence name="seq_sale"/>
  <target name="fact_sales" connection="$$DB" table="fact_sales" create="true">
    <input from="seq_sale">
      <port name="sale_id" from="NEXTVAL"/>
    </input>
    <input from="rtr_sales.known">
      <port name="order_id"/>
      <port name="day"/>
      <port name="channel"/>
      <port name="store"/>
      <port name="customer"/>
      <port name="country"/>
      <port name="product"/>
      <port name="quantity"/>
      <port name="amount"/>
    </input>
    <port name="sale_id" key="true"/>
    <port name="order_id"/>
    <port name="day"/>
    <port name="channel"/>
    <port name="store" type="integer"/>
    <port name="customer"/>
    <port name="country"/>
    <port name="product"/>
    <port name="quantity"/>
    <port name="amount"/>
  </target>
  <target name="unknown_customers" file="out/unknown_customers.csv">
    <input from="rtr_sales.DEFAULT">
      <port name="order_id"/>
      <port name="customer_id"/>
      <port name="amount"/>
    </input>
  </target>
  <aggregator name="agg_daily" group-by="day channel">
    <input from="rtr_sales.known">
      <port name="day"/>
      <port name="channel"/>
      <port name="amount" pass="false"/>
    </input>
    <output name="orders">COUNT(*)</output>
    <output name="total">SUM(amount)</output>
  </aggregator>
  <sorter name="srt_daily">
    <input from="agg_daily">
      <port name="day"/>
      <port name="channel"/>
      <port name="orders"/>
      <port name="total"/>
    </input>
    <key port="day"/>
    <key port="channel"/>
  </sorter>
  <target name="daily_sales" connection="$$DB" table="daily_sales" create="true">
    <input from="srt_daily">
      <port name="day"/>
      <port name="channel"/>
      <port name="orders"/>
      <port name="total"/>
    </input>
  </target>
  <aggregator name="agg_product" group-by="category product">
    <input from="rtr_sales.known">
      <port name="category"/>
      <port name="product"/>
      <port name="amount" pass="false"/>
    </input>
    <output name="total">SUM(amount)</output>
  </aggregator>
  <rank name="rnk_best" port="total" top="1" group-by="category">
    <input from="agg_product">
      <port name="category"/>
      <port name="product"/>
      <port name="total"/>
    </input>
  </rank>
  <target name="best_sellers" file="out/best_sellers.csv">
    <input from="rnk_best">
      <port name="category"/>
      <port name="product"/>
      <port name="total"/>
    </input>
  </target>
  <filter name="fil_large">
    <input from="rtr_sales.known">
      <port name="order_id"/>
      <port name="customer"/>
      <port name="amount"/>
    </input>
    <condition>amount >= $$Large</condition>
  </filter>
  <target name="large_orders" file="out/large_orders.csv">
    <input from="fil_large">
      <port name="order_id"/>
      <port name="customer"/>
      <port name="amount"/>
    </input>
  </target>
</mapping>
